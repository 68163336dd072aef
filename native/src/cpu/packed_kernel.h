// The packed GEMM on one thread, after Goto and van de Geijn. Each level of memory holds the piece
// that the level above it uses again and again:
//
//   registers   a tile of C      kTileRows x kTileColumns
//   L1 cache    a strip of B     kBlockDepth x kTileColumns
//   L2 cache    a block of A     kBlockRows x kBlockDepth
//   L3 cache    a panel of B     kBlockDepth x kPanelColumns
//
// Blocks and panels are first copied ("packed") into strips, one for each tile. The inner loop then
// reads dense memory, whatever the layout, and columns that lie a power of two apart no longer
// fight over the same cache sets.
#pragma once

#include <algorithm>

#include "kernel_support.h"

namespace gemmlab::cpu {

template <class V>
class PackedKernel {
  using T = typename V::Scalar;
  using Vector = typename V::Vector;

 public:
  static constexpr int kTileRows = V::kTileVectors * V::kLanes;
  static constexpr int kTileColumns = V::kTileColumns;

  GEMMLAB_TARGET static void Run(const Product<T>& product) {
    const int64_t panel_columns = EvenStep(product.n, kPanelColumns, kTileColumns);
    const int64_t depth = EvenStep(product.k, V::kBlockDepth, 1);
    for (int64_t j = 0; j < product.n; j += panel_columns) {
      const Product<T> panel =
          product.Part(0, j, product.m, std::min(panel_columns, product.n - j));
      for (int64_t p = 0; p < product.k; p += depth) {
        const Product<T> slice = panel.Slice(p, std::min(depth, product.k - p));
        if (product.b.IsColumnMajor()) {
          MultiplyPanel<true>(slice);
        } else {
          MultiplyPanel<false>(slice);
        }
      }
    }
  }

 private:
  static constexpr int kPanelColumns = 2052;  // Whole tiles of 4, 6 or 12 columns.
  static constexpr int kLineElements = kCacheLineBytes / sizeof(T);
  // A cache line more than needed, so that a strip's columns start in different cache sets.
  static constexpr int kBColumnStride = V::kBlockDepth + kLineElements;
  static constexpr int kBStripElements = kBColumnStride * kTileColumns;
  // How many columns of a column-major matrix are packed together.
  static constexpr int kPackColumns = 8;
  // How far ahead A is fetched from the L2 cache: 8 steps of k outlast its latency.
  static constexpr int kAPrefetchElements = 8 * kTileRows;

  // The step that cuts `size` into equal parts of at most `limit`, leaving no wasteful sliver.
  static int64_t EvenStep(int64_t size, int64_t limit, int64_t multiple) {
    return CeilDiv(CeilDiv(size, CeilDiv(size, limit)), multiple) * multiple;
  }

  // Packs `source` (rows x depth) into column-major strips of kRows rows, `strip_stride` apart.
  // Zeros fill the last strip, so the inner loop never meets an edge.
  template <int kRows>
  GEMMLAB_TARGET static void PackStrips(Matrix<const T> source, int64_t rows, int64_t depth,
                                        T* strips, int64_t strip_stride) {
    // Follow the source through memory: down a few columns, or else along whole rows.
    const int64_t step = source.IsColumnMajor() ? kPackColumns : depth;
    for (int64_t first = 0; first < depth; first += step) {
      const int64_t last = std::min(first + step, depth);
      for (int64_t top = 0; top < rows; top += kRows) {
        const Matrix<const T> from = source.From(top, 0);
        const int64_t height = std::min<int64_t>(kRows, rows - top);
        T* const to = strips + top / kRows * strip_stride;
        if (height == kRows && from.IsColumnMajor()) {
          for (int64_t p = first; p < last; ++p) Copy<kRows>(&from(0, p), to + p * kRows);
        } else if (height == kRows) {
          Transpose<kRows>(from, depth, to);
        } else {
          std::fill(to + first * kRows, to + last * kRows, T{0});
          for (int64_t p = first; p < last; ++p) {
            for (int64_t i = 0; i < height; ++i) to[i + p * kRows] = from(i, p);
          }
        }
      }
    }
  }

  template <int kCount>
  GEMMLAB_TARGET static void Copy(const T* __restrict from, T* __restrict to) {
    constexpr int kInVectors = kCount - kCount % V::kLanes;
    for (int i = 0; i < kInVectors; i += V::kLanes) V::Store(to + i, V::Load(from + i));
    for (int i = kInVectors; i < kCount; ++i) to[i] = from[i];
  }

  // Reads only a few rows at a time: more, a power of two apart, would evict one another.
  template <int kRows>
  GEMMLAB_TARGET static void Transpose(Matrix<const T> from, int64_t depth, T* __restrict to) {
    constexpr int kGroup = kRows % 4 == 0 ? 4 : 2;
    for (int top = 0; top < kRows; top += kGroup) {
      for (int64_t p = 0; p < depth; ++p) {
        for (int i = top; i < top + kGroup; ++i) to[i + p * kRows] = from(i, p);
      }
    }
  }

  // Packs one strip of B. Its elements are only ever broadcast, one by one, so either order will
  // do: the strip keeps B's own, and packing is a plain copy.
  GEMMLAB_TARGET static void PackColumns(Matrix<const T> b, int64_t depth, int64_t columns,
                                         T* strip) {
    for (int j = 0; j < kTileColumns; ++j) {
      if (j < columns) {
        std::copy_n(&b(0, j), depth, strip + j * kBColumnStride);
      } else {
        std::fill_n(strip + j * kBColumnStride, depth, T{0});
      }
    }
  }

  // One panel of B, against every block of A.
  template <bool kColumnMajorB>
  GEMMLAB_TARGET static void MultiplyPanel(const Product<T>& panel) {
    thread_local Scratch<T> a_scratch, b_scratch;
    const int64_t block_rows = EvenStep(panel.m, V::kBlockRows, kTileRows);
    T* const a_block = a_scratch.Reserve(block_rows * panel.k + kAPrefetchElements);
    T* const b_panel = b_scratch.Reserve(CeilDiv(panel.n, kTileColumns) * kBStripElements);
    if constexpr (!kColumnMajorB) {
      PackStrips<kTileColumns>(panel.b.Transposed(), panel.n, panel.k, b_panel, kBStripElements);
    }

    for (int64_t top = 0; top < panel.m; top += block_rows) {
      const int64_t rows = std::min(block_rows, panel.m - top);
      PackStrips<kTileRows>(panel.a.From(top, 0), rows, panel.k, a_block, kTileRows * panel.k);
      for (int64_t j = 0; j < panel.n; j += kTileColumns) {
        const int64_t columns = std::min<int64_t>(kTileColumns, panel.n - j);
        T* const b_strip = b_panel + j / kTileColumns * kBStripElements;
        // Packed just before its first use, which then finds it in the L1 cache.
        if (kColumnMajorB && top == 0) PackColumns(panel.b.From(0, j), panel.k, columns, b_strip);
        MultiplyStrip<kColumnMajorB>(panel.Part(top, j, rows, columns), a_block, b_strip);
      }
    }
  }

  // One strip of B, against every strip of a block of A.
  template <bool kColumnMajorB>
  GEMMLAB_TARGET static void MultiplyStrip(const Product<T>& strip, const T* a_block,
                                           const T* b_strip) {
    for (int64_t i = 0; i < strip.m; i += kTileRows) {
      const T* const a_strip = a_block + i * strip.k;
      const int64_t rows = std::min<int64_t>(kTileRows, strip.m - i);
      if (rows == kTileRows && strip.n == kTileColumns) {
        MultiplyTile<kColumnMajorB>(strip.k, a_strip, b_strip, strip.alpha, strip.beta,
                                    strip.c.From(i, 0));
      } else {
        // At C's edge, compute a whole tile aside and keep the part that exists.
        T sums[kTileRows * kTileColumns];
        MultiplyTile<kColumnMajorB>(strip.k, a_strip, b_strip, 1, 0, {sums, 1, kTileRows});
        strip.Part(i, 0, rows, strip.n).WriteResult(sums, kTileRows);
      }
    }
  }

  // The microkernel, where nearly all the time goes. Each step of k adds a column of A times a row
  // of B to the tile: kTileVectors + kTileColumns loads feed kTileVectors * kTileColumns
  // multiply-adds, none of which waits for another.
  template <bool kColumnMajorB>
  GEMMLAB_TARGET GEMMLAB_NOINLINE static void MultiplyTile(int64_t depth, const T* a, const T* b,
                                                           const T& alpha, const T& beta,
                                                           const Matrix<T>& c) {
    constexpr int kBNextColumn = kColumnMajorB ? kBColumnStride : 1;
    constexpr int kBNextRow = kColumnMajorB ? 1 : kTileColumns;

    Vector sums[kTileColumns][V::kTileVectors];
    GEMMLAB_UNROLL
    for (int j = 0; j < kTileColumns; ++j) {
      // C is needed only at the end, by when it will have arrived.
      const T* const column = c.data + j * c.column_stride;
      for (int i = 0; i < kTileRows; i += kLineElements) Prefetch(column + i);
      Prefetch(column + kTileRows - 1);
      GEMMLAB_UNROLL
      for (int v = 0; v < V::kTileVectors; ++v) sums[j][v] = V::Broadcast(0);
    }

    GEMMLAB_UNROLL_BY_4
    for (int64_t p = 0; p < depth; ++p, a += kTileRows, b += kBNextRow) {
      for (int i = 0; i < kTileRows; i += kLineElements) Prefetch(a + kAPrefetchElements + i);
      Vector a_column[V::kTileVectors];
      GEMMLAB_UNROLL
      for (int v = 0; v < V::kTileVectors; ++v) a_column[v] = V::Load(a + v * V::kLanes);
      GEMMLAB_UNROLL
      for (int j = 0; j < kTileColumns; ++j) {
        const Vector b_element = V::Broadcast(b[j * kBNextColumn]);
        GEMMLAB_UNROLL
        for (int v = 0; v < V::kTileVectors; ++v) {
          sums[j][v] = V::MultiplyAdd(a_column[v], b_element, sums[j][v]);
        }
      }
    }

    const bool reads_c = beta != 0;
    const Vector alphas = V::Broadcast(alpha);
    const Vector betas = V::Broadcast(beta);
    const Matrix<T> tile = c;  // A copy, which the compiler knows that no store below can change.
    GEMMLAB_UNROLL
    for (int j = 0; j < kTileColumns; ++j) {
      GEMMLAB_UNROLL
      for (int v = 0; v < V::kTileVectors; ++v) {
        T* const to = tile.data + j * tile.column_stride + v * V::kLanes;
        const Vector scaled = V::Multiply(alphas, sums[j][v]);
        V::Store(to, reads_c ? V::MultiplyAdd(betas, V::Load(to), scaled) : scaled);
      }
    }
  }
};

}  // namespace gemmlab::cpu
