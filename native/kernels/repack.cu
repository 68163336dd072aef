// Copies matrices into the form that a fast kernel wants: every column starts on a 128-byte
// boundary, and a matrix that is contiguous in the wrong direction is transposed.
//
// Wide loads and TMA need aligned columns, and one odd leading dimension misaligns nearly all of
// them. The copy takes time in proportion to n², and the product to n³.
#include "hopper/overlap.cuh"
#include "repack.cuh"

using namespace gemmlab;

constexpr int kThreads = 256;
constexpr int kElementBytes = ELEMENT_BYTES;
constexpr int kChunk = 16 / kElementBytes;  // Elements in one load or store.

// A chunk to a thread.
__device__ inline void CopyStraight(const Copy& copy, unsigned block) {
  // In 32 bits, since a 64-bit division would take longer than the copy.
  const unsigned index = block * kThreads + threadIdx.x;
  const unsigned column = index / copy.chunks, chunk = index % copy.chunks;
  WaitAfterIndexing();
  LaunchDependents();
  if (column < copy.columns)
    copy.to[column * copy.to_pitch + chunk] = LoadChunk(copy, chunk, column);
}

// A block turns a square of this side in shared memory, so that reads and writes both coalesce.
constexpr int kSide = kElementBytes == 1 ? 128 : 64;
constexpr int kChunksPerSide = kSide / kChunk;
constexpr int kColumnsPerPass = kThreads / kChunksPerSide;
constexpr int kPasses = kSide / kColumnsPerPass;
constexpr int kPieceBytes = kElementBytes < 4 ? kElementBytes : 4;

// Indexed [column][word]. One word of padding spreads a row over the banks.
using Square = unsigned[kSide][kChunksPerSide * 4 + 1];

// Sixteen bytes of one row.
__device__ inline uint4 GatherRow(const Square& square, int row, int first_column) {
  unsigned words[4] = {};
#pragma unroll
  for (int byte = 0; byte < 16; byte += kPieceBytes) {
    const int within = row * kElementBytes + byte % kElementBytes;
    const unsigned word = square[first_column + byte / kElementBytes][within / 4];
    words[byte / 4] |= (word >> within % 4 * 8 & ~0u >> (32 - 8 * kPieceBytes)) << byte % 4 * 8;
  }
  return {words[0], words[1], words[2], words[3]};
}

__device__ inline void CopyTransposed(const Copy& copy, unsigned block) {
  __shared__ Square square;
  const unsigned rows = copy.matrix_rows, columns = copy.matrix_columns;
  const unsigned squares_down = (rows - 1) / kSide + 1, squares_across = (columns - 1) / kSide + 1;
  const unsigned across = block / squares_down, matrix = across / squares_across;
  const unsigned top = block % squares_down * kSide, left = across % squares_across * kSide;
  const unsigned chunk = threadIdx.x % kChunksPerSide, line = threadIdx.x / kChunksPerSide;
  WaitAfterIndexing();
  LaunchDependents();

  uint4 held[kPasses] = {};
#pragma unroll
  for (int pass = 0; pass < kPasses; ++pass) {
    const unsigned row = top + chunk * kChunk, column = left + line + pass * kColumnsPerPass;
    if (row >= rows || column >= columns) continue;
    held[pass] = LoadChunk(copy, row / kChunk, matrix * columns + column);
  }
#pragma unroll
  for (int pass = 0; pass < kPasses; ++pass) {
    unsigned* to = &square[line + pass * kColumnsPerPass][chunk * 4];
    to[0] = held[pass].x, to[1] = held[pass].y, to[2] = held[pass].z, to[3] = held[pass].w;
  }
  __syncthreads();  // The square is whole before it is read the other way.

  const unsigned new_chunk = left / kChunk + chunk;
#pragma unroll
  for (int pass = 0; pass < kPasses; ++pass) {
    const unsigned row = line + pass * kColumnsPerPass;
    if (top + row >= rows || new_chunk >= copy.to_pitch) continue;
    const unsigned new_column = matrix * rows + top + row;
    copy.to[new_column * copy.to_pitch + new_chunk] = GatherRow(square, row, chunk * kChunk);
  }
}

// One launch copies both operands, each with its own blocks. If parts are left for the product to
// copy, it is told so at `notice`.
extern "C" __global__ void __launch_bounds__(kThreads)
    repack(Copy first, Copy second, LateCopies late, LateCopies* notice) {
  const bool is_first = blockIdx.x < first.blocks;
  const Copy copy = is_first ? first : second;
  const unsigned block = blockIdx.x - (is_first ? 0 : first.blocks);
  if (is_first ? TRANSPOSES_FIRST : TRANSPOSES_SECOND) {
    CopyTransposed(copy, block);
  } else {
    CopyStraight(copy, block);
  }
  if (notice != nullptr && blockIdx.x == 0 && threadIdx.x == 0) *notice = late;
}
