// GEMV, and GEMM with only a few columns, on one thread.
//
// Each element of A is used at most kThinColumns times, so the time goes on fetching A, and packing
// it would only add a copy. Instead A is read once, in the order in which it lies in memory, a few
// rows or columns at a time. Those stay in the L1 cache while they meet each column of B.
#pragma once

#include <algorithm>

#include "kernel_support.h"

namespace gemmlab::cpu {

template <class V>
class ThinKernel {
  using T = typename V::Scalar;
  using Vector = typename V::Vector;

 public:
  GEMMLAB_TARGET static void Run(const Product<T>& product) {
    thread_local Scratch<T> scratch;
    T* const sums = scratch.Reserve(2 * kThinColumns * kRun);
    T* const b_copy = sums + kThinColumns * kRun;

    for (int64_t top = 0; top < product.m; top += kRun) {
      const Product<T> block = product.Part(top, 0, std::min(kRun, product.m - top), product.n);
      for (int64_t j = 0; j < block.n; ++j) std::fill_n(sums + j * kRun, block.m, T{0});
      for (int64_t first = 0; first < block.k; first += kRun) {
        const Product<T> slice = block.Slice(first, std::min(kRun, block.k - first));
        for (int64_t j = 0; j < slice.n; ++j) {
          for (int64_t p = 0; p < slice.k; ++p) b_copy[p + j * kRun] = slice.b(p, j);
        }
        Accumulate(slice, b_copy, sums);
      }
      block.WriteResult(sums, kRun);
    }
  }

 private:
  // The elements read in one run through memory: a page, which the hardware prefetcher can follow.
  static constexpr int64_t kRun = 4096 / sizeof(T);
  // The rows or columns of A read side by side.
  static constexpr int kGroup = 4;

  // sums += a * b. The columns of `b` and `sums` are kRun apart.
  GEMMLAB_TARGET static void Accumulate(const Product<T>& slice, const T* b, T* sums) {
    if (slice.a.IsColumnMajor()) {
      int64_t p = 0;
      for (; p + kGroup <= slice.k; p += kGroup) AddColumns<kGroup>(slice, p, b, sums);
      for (; p < slice.k; ++p) AddColumns<1>(slice, p, b, sums);
    } else {
      int64_t i = 0;
      for (; i + kGroup <= slice.m; i += kGroup) DotRows<kGroup>(slice, i, b, sums);
      for (; i < slice.m; ++i) DotRows<1>(slice, i, b, sums);
    }
  }

  // For a column-major A: adds multiples of its kCount columns from `first` on to each of `sums`.
  template <int kCount>
  GEMMLAB_TARGET static void AddColumns(const Product<T>& slice, int64_t first, const T* b,
                                        T* sums) {
    const T* const a = &slice.a(0, first);
    const int64_t stride = slice.a.column_stride;
    const int64_t rows = slice.m;
    for (int64_t j = 0; j < slice.n; ++j, b += kRun, sums += kRun) {
      Vector weights[kCount];
      for (int p = 0; p < kCount; ++p) weights[p] = V::Broadcast(b[first + p]);
      int64_t i = 0;
      for (; i + V::kLanes <= rows; i += V::kLanes) {
        Vector sum = V::Load(sums + i);
        GEMMLAB_UNROLL
        for (int p = 0; p < kCount; ++p) {
          sum = V::MultiplyAdd(V::Load(a + i + p * stride), weights[p], sum);
        }
        V::Store(sums + i, sum);
      }
      for (; i < rows; ++i) {
        for (int p = 0; p < kCount; ++p) sums[i] += a[i + p * stride] * b[first + p];
      }
    }
  }

  // For a row-major A: adds the dot products of its kCount rows from `top` on with each of `b`.
  template <int kCount>
  GEMMLAB_TARGET static void DotRows(const Product<T>& slice, int64_t top, const T* b, T* sums) {
    const T* const a = &slice.a(top, 0);
    const int64_t stride = slice.a.row_stride;
    const int64_t in_vectors = slice.k - slice.k % V::kLanes;
    for (int64_t j = 0; j < slice.n; ++j, b += kRun, sums += kRun) {
      Vector dots[kCount];
      for (int i = 0; i < kCount; ++i) dots[i] = V::Broadcast(0);
      for (int64_t p = 0; p < in_vectors; p += V::kLanes) {
        GEMMLAB_UNROLL
        for (int i = 0; i < kCount; ++i) {
          dots[i] = V::MultiplyAdd(V::Load(a + i * stride + p), V::Load(b + p), dots[i]);
        }
      }
      GEMMLAB_UNROLL
      for (int i = 0; i < kCount; ++i) {
        T dot = SumLanes(dots[i]);
        for (int64_t p = in_vectors; p < slice.k; ++p) dot += a[i * stride + p] * b[p];
        sums[top + i] += dot;
      }
    }
  }

  GEMMLAB_TARGET static T SumLanes(Vector vector) {
    T lanes[V::kLanes];
    V::Store(lanes, vector);
    T sum = 0;
    for (const T lane : lanes) sum += lane;
    return sum;
  }
};

}  // namespace gemmlab::cpu
