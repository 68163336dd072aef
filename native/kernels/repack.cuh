// Copying a misaligned matrix, in chunks of 16 bytes, to one whose columns are aligned.
#pragma once

namespace gemmlab {

// `Copy` in repack.ts. The new padding holds whatever followed each column. It never reaches C.
struct Copy {
  const unsigned char* from;
  uint4* to;
  long long from_pitch, from_bytes;  // From one column to the next, and to the matrix's end.
  unsigned to_pitch;                 // In chunks.
  // The part to copy: so many chunks of so many columns.
  unsigned first_chunk, chunks, first_column, columns;
  unsigned blocks;
  // A stack of matrices is copied as one, but transposed matrix by matrix. These are of one.
  unsigned matrix_rows, matrix_columns;

  __device__ long long StartOf(unsigned chunk, unsigned column) const {
    return column * from_pitch + chunk * 16ll;
  }
  // Whether the two aligned chunks that hold the bytes from `start` are both inside the matrix.
  __device__ bool IsInside(long long start) const { return (start & ~15ll) + 32 <= from_bytes; }
};

struct Window {
  uint4 low, high;
};

__device__ inline Window LoadWindow(const Copy& copy, long long start) {
  const uint4* source = reinterpret_cast<const uint4*>(copy.from + (start & ~15ll));
  return {source[0], source[1]};
}

// Shifts by eight bytes, four, and the rest, since registers cannot be indexed at run time.
__device__ inline uint4 CutChunk(const Window& window, unsigned start) {
  const auto [low, high] = window;
  unsigned words[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
  for (int i = 0; i < 6; ++i) words[i] = start & 8 ? words[i + 2] : words[i];
#pragma unroll
  for (int i = 0; i < 5; ++i) words[i] = start & 4 ? words[i + 1] : words[i];
  auto shifted = [&](int i) { return __funnelshift_r(words[i], words[i + 1], (start & 3) * 8); };
  return {shifted(0), shifted(1), shifted(2), shifted(3)};
}

// The 16 bytes that start at any element, with zeros past the matrix's end.
__device__ inline uint4 LoadChunk(const Copy& copy, unsigned chunk, unsigned column) {
  const long long start = copy.StartOf(chunk, column);
  if (copy.IsInside(start)) return CutChunk(LoadWindow(copy, start), start);
  const int left = copy.from_bytes - start;
  auto byte = [&](int i) { return i < left ? copy.from[start + i] : 0u; };
  auto word = [&](int i) {
    return byte(i) | byte(i + 1) << 8 | byte(i + 2) << 16 | byte(i + 3) << 24;
  };
  return {word(0), word(4), word(8), word(12)};
}

// A part of an operand that the product's first wave does not read. wgmma.cu copies it meanwhile.
struct LateCopy {
  Copy copy;
  int first_position;   // The row of A, or column of B, that it starts at.
  unsigned warps_done;  // Starts as zero.
};
struct LateCopies {
  LateCopy a, b;
};

}  // namespace gemmlab
