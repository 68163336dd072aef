// How a warp's finished sums reach C: through shared memory, one box at a time.
//
// A box is 16 columns of C by 128 bytes. Each warp has STAGING_BOXES of its own, so warps never
// wait for each other. With ASYNC_STORES the copy engine takes a box from there. It cannot when
// C's columns are not 16-byte aligned or beta needs the old C; then the warp writes it out itself.
#pragma once

#include "hopper/async.cuh"
#include "hopper/multiply.cuh"

constexpr int kBoxColumns = 16;
constexpr int kBoxBytes = kBoxColumns * kLineBytes;
constexpr bool kNarrowBoxes = ASYNC_STORES && sizeof(Output) == 2;
constexpr int kBoxRows = kNarrowBoxes ? 64 : 32;
constexpr int kBoxesPerTile = TILE_M / kBoxRows;
static_assert(kBoxesPerTile % STAGING_BOXES == 0, "A box's place in the staging area is fixed.");

// One thread's share of a box.
struct BoxPart {
  unsigned words[16];
};

__device__ inline unsigned NarrowPair(float low, float high) {
  unsigned pair;
#if OUTPUT_TYPE == FP16
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
#else
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
#endif
  return pair;
}

__device__ inline BoxPart TakeBox(const float (&sums)[kSumsPerThread], int box, float alpha) {
  BoxPart part;
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if constexpr (kNarrowBoxes) {
      part.words[i] =
          NarrowPair(alpha * sums[box * 32 + 2 * i], alpha * sums[box * 32 + 2 * i + 1]);
    } else {
      part.words[i] = __float_as_uint(alpha * sums[box * 16 + i]);
    }
  }
  return part;
}

// The 128-byte swizzle: the 16-byte chunks of a line are permuted by the line's number, so that
// the same chunk of eight lines falls in eight different groups of banks.
__device__ inline unsigned Swizzled(int line, int byte) {
  return line * kLineBytes + (byte ^ line % 8 * 16);
}

// wgmma leaves each thread with pairs of neighbouring rows, in columns lane / 4 and lane / 4 + 8.
__device__ inline void StageBox(unsigned staging, const BoxPart& part) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int quarter = 0; quarter < 4; ++quarter) {
    const unsigned* words = part.words + 4 * quarter;
    if constexpr (kNarrowBoxes) {
      const unsigned to = staging + Swizzled(lane % 16, quarter * 32 + lane / 16 * 16);
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(to),
                   "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
                   : "memory");
    } else {
      const unsigned to = staging + Swizzled(lane / 4, quarter * 32 + lane % 4 * 8);
      asm volatile(
          "st.shared.v2.b32 [%0], {%1, %2}; st.shared.v2.b32 [%0 + %5], {%3, %4};" ::"r"(to),
          "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), "n"(8 * kLineBytes)
          : "memory");
    }
  }
}

struct Destination {
  const TensorMap& map;
  Output* c;
  int m, n, ldc;
  float beta;
};

// A lane takes a row, so each of the warp's stores is one run of 32 neighbours. With so few warps
// the count of instructions is the limit here: it does not pay to align the runs.
__device__ inline void WriteBox(const Destination& to, Corner corner, unsigned staging) {
  const int lane = threadIdx.x % 32;
  const int columns = corner.row + lane < to.m ? to.n - corner.column : 0;
  Output* first = to.c + (corner.row + lane) + Offset(corner.column) * to.ldc;
  // All of a batch is read before any is written, so that the reads overlap.
  constexpr int kBatch = 8;
#pragma unroll
  for (int start = 0; start < kBoxColumns; start += kBatch) {
    float values[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const unsigned from = staging + Swizzled(start + i, lane * 4);
      asm volatile("ld.shared.f32 %0, [%1];" : "=f"(values[i]) : "r"(from));
      if (READS_C && start + i < columns) values[i] += to.beta * Widen(first[Offset(i) * to.ldc]);
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i, first += to.ldc) {
      if (start + i < columns) *first = Narrow(values[i]);
    }
  }
}

// Sends one of the boxes of the warp's strip of C. They must be sent in order.
__device__ inline void SendBox(const Destination& to, Corner strip, int box, const BoxPart& part,
                               unsigned staging_area) {
  const unsigned staging = staging_area + box % STAGING_BOXES * kBoxBytes;
  const bool leads = threadIdx.x % 32 == 0;
  if (ASYNC_STORES && leads) AwaitStores<STAGING_BOXES - 1>();
  __syncwarp();  // The box that was here before has left.
  StageBox(staging, part);
  if (ASYNC_STORES) PublishToCopyEngine();
  __syncwarp();  // The box is whole.
  const Corner corner = {strip.row + box * kBoxRows, strip.column};
  if (!ASYNC_STORES) {
    WriteBox(to, corner, staging);
  } else if (leads) {
    StoreBox(to.map, corner.row, corner.column, staging);
  }
}
