// Copies 16-bit matrices so that every column starts on a 128-byte boundary.
//
// Wide loads and the copy engine need aligned columns, and one odd leading dimension misaligns
// nearly all of them. The copy takes time in proportion to n², and the product to n³.
#include "hopper/overlap.cuh"

using Offset = long long;

constexpr int kThreads = 256;
constexpr int kChunk = 8;  // Elements in 16 bytes.

struct Copy {
  const unsigned short* from;
  uint4* to;
  Offset span;  // Elements from the first to the last.
  unsigned leading, columns;
  unsigned chunks_per_column, blocks;
};

// The 16 bytes that start at any element, cut from the two aligned chunks that hold them.
__device__ inline uint4 LoadChunk(const Copy& copy, Offset start) {
  const Offset aligned = start & ~Offset(kChunk - 1);
  if (aligned + 2 * kChunk > copy.span) {
    // The second chunk would reach past the end of the matrix.
    auto element = [&](int i) { return start + i < copy.span ? copy.from[start + i] : 0u; };
    auto pair = [&](int i) { return element(i) | element(i + 1) << 16; };
    return {pair(0), pair(2), pair(4), pair(6)};
  }
  const uint4* source = reinterpret_cast<const uint4*>(copy.from + aligned);
  const uint4 low = source[0], high = source[1];
  unsigned words[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
  // Shifts by four, two and one element, since registers cannot be indexed at run time.
#pragma unroll
  for (int i = 0; i < 6; ++i) words[i] = start & 4 ? words[i + 2] : words[i];
#pragma unroll
  for (int i = 0; i < 5; ++i) words[i] = start & 2 ? words[i + 1] : words[i];
  auto shifted = [&](int i) { return __funnelshift_r(words[i], words[i + 1], (start & 1) * 16); };
  return {shifted(0), shifted(1), shifted(2), shifted(3)};
}

// One launch copies both operands, each with its own blocks, a chunk to a thread. The new padding
// holds whatever followed each column; nobody reads it.
extern "C" __global__ void __launch_bounds__(kThreads) repack(Copy first, Copy second) {
  const bool is_first = blockIdx.x < first.blocks;
  const Copy copy = is_first ? first : second;
  // In 32 bits, since a 64-bit division would take longer than the copy.
  const unsigned chunk = (blockIdx.x - (is_first ? 0 : first.blocks)) * kThreads + threadIdx.x;
  const unsigned column = chunk / copy.chunks_per_column;
  const Offset start = Offset(column) * copy.leading + chunk % copy.chunks_per_column * kChunk;
  AwaitEarlierKernel();
  if (column < copy.columns) copy.to[chunk] = LoadChunk(copy, start);
}
