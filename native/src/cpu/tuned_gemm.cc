// cpu-tuned: cuts C into a grid, one rectangle for each thread, and runs a single-threaded kernel
// on each (packed_kernel.h, or thin_kernel.h for a few rows or columns).
//
// Threads share nothing that they write. Each packs its own A and B, which repeats some copying,
// but there is no barrier at which all must wait for the slowest.
#include <algorithm>
#include <functional>

#include "gemm.h"
#include "instruction_set.h"
#include "product.h"
#include "thread_pool.h"

namespace gemmlab::cpu {
namespace {

// Costs are counted in multiply-adds. Fetching and packing an element takes about this many.
constexpr double kElementCost = 16;
// Some tens of microseconds: less work than this does not repay handing it to a thread.
constexpr double kLeastThreadCost = 1 << 20;

template <class T>
Kernels<T> ChosenKernels() {
#ifdef GEMMLAB_X86_64
  if (ChosenInstructionSet() == InstructionSet::kAvx512) return Avx512Kernels<T>();
  if (ChosenInstructionSet() == InstructionSet::kAvx2) return Avx2Kernels<T>();
#endif
  return PortableKernels<T>();
}

template <class T>
Product<T> AsProduct(const Gemm<T>& gemm) {
  const Matrix<const T> a{gemm.a, 1, gemm.lda};
  const Matrix<const T> b{gemm.b, 1, gemm.ldb};
  return {gemm.m,
          gemm.n,
          gemm.k,
          gemm.alpha,
          gemm.beta,
          gemm.trans_a ? a.Transposed() : a,
          gemm.trans_b ? b.Transposed() : b,
          {gemm.c, 1, gemm.ldc}};
}

// One side of C, cut into nearly equal parts of whole tiles.
struct Cut {
  int64_t size, tile, parts;

  int64_t Tiles() const { return CeilDiv(size, tile); }
  int64_t Start(int64_t part) const { return std::min(size, Tiles() * part / parts * tile); }
  int64_t Length(int64_t part) const { return Start(part + 1) - Start(part); }
  int64_t Longest() const { return CeilDiv(Tiles(), parts) * tile; }
};

struct Grid {
  Cut rows, columns;

  // The largest rectangle's cost for one step of k. Arithmetic grows with its area and packing with
  // its perimeter, so squares are best.
  double StepCost() const {
    const double height = static_cast<double>(rows.Longest());
    const double width = static_cast<double>(columns.Longest());
    return height * width + kElementCost * (height + width);
  }
};

// The grid of at most `threads` rectangles that finishes soonest. `whole` is C as one rectangle.
Grid ChooseGrid(const Grid& whole, int64_t k, int threads) {
  const double worth = whole.StepCost() * static_cast<double>(k) / kLeastThreadCost;
  const auto useful = static_cast<int64_t>(std::min<double>(threads, worth));
  Grid best = whole;
  for (int64_t down = 1; down <= std::min(useful, whole.rows.Tiles()); ++down) {
    Grid grid = whole;
    grid.rows.parts = down;
    grid.columns.parts = std::min(useful / down, whole.columns.Tiles());
    if (grid.StepCost() < best.StepCost()) best = grid;
  }
  return best;
}

template <class T>
void RunOnGrid(void (*kernel)(const Product<T>&), const Product<T>& product, int64_t tile_rows,
               int64_t tile_columns, int threads) {
  const Grid whole{{product.m, tile_rows, 1}, {product.n, tile_columns, 1}};
  const Grid grid = ChooseGrid(whole, product.k, threads);
  const auto run_rectangle = [&](int64_t task) {
    const int64_t down = task % grid.rows.parts;
    const int64_t across = task / grid.rows.parts;
    kernel(product.Part(grid.rows.Start(down), grid.columns.Start(across), grid.rows.Length(down),
                        grid.columns.Length(across)));
  };
  // By reference, so that std::function need not allocate a copy.
  ParallelFor(grid.rows.parts * grid.columns.parts, threads, std::cref(run_rectangle));
}

}  // namespace

template <class T>
void TunedGemm(const Gemm<T>& gemm, int threads) {
  const Kernels<T> kernels = ChosenKernels<T>();
  const Product<T> product = AsProduct(gemm);
  if (std::min(gemm.m, gemm.n) > kThinColumns) {
    RunOnGrid(kernels.packed, product, kernels.tile_rows, kernels.tile_columns, threads);
    return;
  }
  // A few rows are a few columns of the transpose. Only the long side is cut, so that the large
  // matrix is read once.
  const Product<T> tall = gemm.n <= gemm.m ? product : product.Transposed();
  RunOnGrid(kernels.thin, tall, kernels.tile_rows, tall.n, threads);
}

template void TunedGemm(const Gemm<float>&, int);
template void TunedGemm(const Gemm<double>&, int);

}  // namespace gemmlab::cpu
