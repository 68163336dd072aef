// Finishes the tiles that the scheduler cut along k: adds up their partial tiles, and applies the
// epilogue. The order is fixed and there are no atomics, so every call gives the same bits.
#include "epilogue.cuh"
#include "hopper/overlap.cuh"

using namespace gemmlab;

constexpr int kThreads = 256;
constexpr int kBatch = 4;  // Partial tiles that a thread loads at once.

// A thread takes 16 bytes of each: as many neighbours in a column as C's alignment lets it store at
// once, from as many columns as that needs.
constexpr int kRows = C_WIDTH;
constexpr int kColumns = 16 / sizeof(Accumulator) / kRows;

struct Part {
  Packet<Accumulator, kRows> columns[kColumns];
};

__device__ inline void Add(Part& to, const Part& from) {
#pragma unroll
  for (int j = 0; j < kColumns; ++j) {
#pragma unroll
    for (int i = 0; i < kRows; ++i) to.columns[j].values[i] += from.columns[j].values[i];
  }
}

// blockIdx.y is the tile. Threads along x take its parts, and those along y share a part's work.
extern "C" __global__ void __launch_bounds__(kThreads)
    reduce(Output* c, int m, int n, int ldc, Accumulator alpha, Accumulator beta, int tile_rows,
           int tile_columns, unsigned steps, const Split split EXTRAS_PARAMETER) {
  const TileGrid grid(m, n, tile_rows, tile_columns);
  const Work work = grid.WorkOn(split.whole_tiles + blockIdx.y, 0, steps, -1);
  const Origin tile = grid.OriginOf(work);
  const unsigned along = (blockIdx.x * blockDim.x + threadIdx.x) * kRows;
  const Origin own = {int(along % tile_rows), int(along / tile_rows) * kColumns};
  // A thread outside C may not return: the barrier counts on it.
  const int columns = own.row < m - tile.row ? min(tile_columns, n - tile.column) - own.column : 0;
  const Accumulator* partials = split.partials + own.row + own.column * tile_rows;
  const unsigned start = blockIdx.y * split.tile_pitch;
  const unsigned first = blockIdx.y + start / split.share_steps;
  const unsigned last = blockIdx.y + (start + steps - 1) / split.share_steps;

  WaitAfterIndexing();
  LaunchDependents();
  Part total = {};
  for (unsigned next = first + threadIdx.y; next <= last; next += kBatch * blockDim.y) {
    Part batch[kBatch] = {};
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const unsigned partial = next + i * blockDim.y;
#pragma unroll
      for (int j = 0; j < kColumns; ++j) {
        const Accumulator* from = partials + partial * grid.PartialSize() + j * tile_rows;
        if (partial <= last && j < columns) batch[i].columns[j] = LoadPacket<kRows>(from);
      }
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) Add(total, batch[i]);
  }

  if (blockDim.y > 1) {
    __shared__ Part totals[kThreads];
    totals[threadIdx.y * blockDim.x + threadIdx.x] = total;
    __syncthreads();  // They are all there before the first row of threads adds them.
    if (threadIdx.y > 0) return;
    for (unsigned y = 1; y < blockDim.y; ++y) Add(total, totals[y * blockDim.x + threadIdx.x]);
  }
  const Epilogue<kRows> epilogue(c, ldc, alpha, beta, CALL_EXTRAS, work.matrix, work.region);
#pragma unroll
  for (int j = 0; j < kColumns; ++j) {
    const Origin at = {tile.row + own.row, tile.column + own.column + j};
    if (j < columns) epilogue.Store(at, total.columns[j].values);
  }
}
