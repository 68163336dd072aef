// The wgmma instruction's traits in each precision. Four warps multiply 64 columns of B by TILE_M
// rows of A, both in shared memory, into accumulators in their registers, and go on meanwhile.
#pragma once

#include "gemm.cuh"

namespace gemmlab {

constexpr int kAccumulators = TILE_M / 2;  // Of one thread.
using Accumulators = Accumulator[kAccumulators];

// An instruction takes all of the tile's rows, unless the engine has it take them in parts.
#ifndef INSTRUCTION_ROWS
#define INSTRUCTION_ROWS TILE_M
#endif
constexpr int kPartAccumulators = INSTRUCTION_ROWS / 2;
using PartAccumulators = Accumulator[kPartAccumulators];

// TMA writes lines of 128 bytes. A line runs along k or across it, whichever is contiguous in
// global memory. wgmma reads 16-bit elements either way, and all others only along k.
constexpr int kLineBytes = 128;
constexpr bool kLinesOfAAlongK = kTransA, kLinesOfBAlongK = !kTransB;
// One stage reaches a line's length along k, and one instruction a slice of that.
constexpr int kStageDepth = kLineBytes / sizeof(Input);
constexpr int kSliceBytes = 32;
// Lines across k come in square panels.
constexpr int kPanelLines = 64;
constexpr int kPanelBytes = kPanelLines * kLineBytes;

// Which slices of B and of A one instruction multiplies.
struct SlicePair {
  int b, a;
};

#if PRECISION == FP32
// FP32 arrives from split-fp32.cu as FP16 pairs: two slices of high halves, then two of low ones.
// Low times low is too small to matter. The small products go first, before anything is truncated.
constexpr int kInstructionsPerStage = 6;
__device__ constexpr SlicePair SlicesOf(int instruction) {
  const int slice = instruction % 2, term = instruction / 2;
  return {slice + (term == 0 ? 2 : 0), slice + (term == 1 ? 2 : 0)};
}
#else
constexpr int kInstructionsPerStage = kLineBytes / kSliceBytes;
__device__ constexpr SlicePair SlicesOf(int instruction) {
  return {instruction, instruction};
}
#endif

// Tensor Cores truncate as they add, in FP8 to about 14 bits. Where that would show, they add only
// one stage, and its sum is promoted: added to the total by ordinary FP32 arithmetic.
#if ACCUMULATES_FAST
constexpr bool kPromotes = false;
#else
constexpr bool kPromotes = PRECISION == FP8 || PRECISION == FP32;
#endif

// Tells wgmma where a slice is, in the lines that start at this address.
template <bool kLinesAlongK>
__device__ inline unsigned long long MatrixDescriptor(unsigned lines, int slice) {
  constexpr unsigned long long kSwizzle128 = 1;
  constexpr unsigned long long kEightLines = 8 * kLineBytes;
  constexpr int kSlicePitch = kLinesAlongK ? kSliceBytes : kSliceBytes / sizeof(Input) * kLineBytes;
  // Addresses and strides are given in units of 16 bytes.
  const unsigned low = (lines & 0x3ffff) / 16 + slice * kSlicePitch / 16 + (kPanelBytes / 16 << 16);
  return low | kEightLines / 16 << 32 | kSwizzle128 << 62;
}

// Where in a warp's strip of C, 16 columns wide, this thread's i-th accumulator belongs.
__device__ inline Origin PlaceOfAccumulator(Origin strip, int i) {
  const int lane = threadIdx.x % 32;
  return {strip.row + i / 4 * 8 + lane % 4 * 2 + i % 2, strip.column + i / 2 % 2 * 8 + lane / 4};
}

// The instruction's depth and types, and its last operands: two signs, and two transpositions.
// clang-format off
#define WGMMA_TEXT(value) #value
#define WGMMA_TRANSPOSES(b, a) ", " WGMMA_TEXT(b) ", " WGMMA_TEXT(a)
#if TRANS_A
#define WGMMA_16_BIT_OPTIONS ", 1, 1" WGMMA_TRANSPOSES(TRANS_B, 0)
#else
#define WGMMA_16_BIT_OPTIONS ", 1, 1" WGMMA_TRANSPOSES(TRANS_B, 1)
#endif
#if PRECISION == FP16 || PRECISION == FP32
#define WGMMA_KIND "k16.f32.f16.f16"
#define WGMMA_OPTIONS WGMMA_16_BIT_OPTIONS
#elif PRECISION == BF16
#define WGMMA_KIND "k16.f32.bf16.bf16"
#define WGMMA_OPTIONS WGMMA_16_BIT_OPTIONS
#elif PRECISION == TF32
#define WGMMA_KIND "k8.f32.tf32.tf32"
#define WGMMA_OPTIONS ", 1, 1"
#elif PRECISION == FP8
#define WGMMA_KIND "k32.f32.e4m3.e4m3"
#define WGMMA_OPTIONS ", 1, 1"
#elif PRECISION == INT8
#define WGMMA_KIND "k32.s32.s8.s8"
#define WGMMA_OPTIONS ""
#endif
#if PRECISION == INT8
#define WGMMA_BIND(operand) "+r"(to[operand - 3])
#else
#define WGMMA_BIND(operand) "+f"(to[operand - 3])
#endif

// PTX has no arrays of registers, so the instruction names every accumulator. They are its operands
// from 3 on. These list all but the first four, for each count of rows.
#define WGMMA_N16(X) X(7, 8, 9, 10)
#define WGMMA_N32(X) WGMMA_N16(X) X(11, 12, 13, 14) X(15, 16, 17, 18)
#define WGMMA_N48(X) WGMMA_N32(X) X(19, 20, 21, 22) X(23, 24, 25, 26)
#define WGMMA_N64(X) WGMMA_N48(X) X(27, 28, 29, 30) X(31, 32, 33, 34)
#define WGMMA_N80(X) WGMMA_N64(X) X(35, 36, 37, 38) X(39, 40, 41, 42)
#define WGMMA_N96(X) WGMMA_N80(X) X(43, 44, 45, 46) X(47, 48, 49, 50)
#define WGMMA_N112(X) WGMMA_N96(X) X(51, 52, 53, 54) X(55, 56, 57, 58)
#define WGMMA_N128(X) WGMMA_N112(X) X(59, 60, 61, 62) X(63, 64, 65, 66)
#define WGMMA_N144(X) WGMMA_N128(X) X(67, 68, 69, 70) X(71, 72, 73, 74)
#define WGMMA_N160(X) WGMMA_N144(X) X(75, 76, 77, 78) X(79, 80, 81, 82)
#define WGMMA_N176(X) WGMMA_N160(X) X(83, 84, 85, 86) X(87, 88, 89, 90)
#define WGMMA_N192(X) WGMMA_N176(X) X(91, 92, 93, 94) X(95, 96, 97, 98)
#define WGMMA_N208(X) WGMMA_N192(X) X(99, 100, 101, 102) X(103, 104, 105, 106)
#define WGMMA_N224(X) WGMMA_N208(X) X(107, 108, 109, 110) X(111, 112, 113, 114)
#define WGMMA_N240(X) WGMMA_N224(X) X(115, 116, 117, 118) X(119, 120, 121, 122)
#define WGMMA_N256(X) WGMMA_N240(X) X(123, 124, 125, 126) X(127, 128, 129, 130)
#define WGMMA_NAMES(w, x, y, z) ", %" #w ", %" #x ", %" #y ", %" #z
#define WGMMA_BINDS(w, x, y, z) , WGMMA_BIND(w), WGMMA_BIND(x), WGMMA_BIND(y), WGMMA_BIND(z)
#define WGMMA_OF_WIDTH(n)                                                                   \
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %2, 0;"                                  \
               "wgmma.mma_async.sync.aligned.m64n" #n WGMMA_KIND                            \
               " {%3, %4, %5, %6" WGMMA_N##n(WGMMA_NAMES) "}, %0, %1, add" WGMMA_OPTIONS "; }" \
               : "+l"(b), "+l"(a), "+r"(adds) WGMMA_BINDS(3, 4, 5, 6) WGMMA_N##n(WGMMA_BINDS))
#define WGMMA_OF_TILE(rows) WGMMA_OF_WIDTH(rows)
// clang-format on

// Starts to = Bᵀ·Aᵀ for one slice of each, plus the old values if `adds`.
__device__ inline void Wgmma(PartAccumulators& to, unsigned long long b, unsigned long long a,
                             int adds) {
  WGMMA_OF_TILE(INSTRUCTION_ROWS);
}

// Orders the warp's own use of the accumulators before the instructions that follow.
__device__ inline void WgmmaFence() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

// Closes a group of instructions.
__device__ inline void WgmmaCommit() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits until at most this many groups are still running.
template <int kRunning>
__device__ inline void WgmmaWait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kRunning) : "memory");
}

// The compiler does not know that the accumulators change until the wait. This keeps reads of them
// after it.
template <int kCount>
__device__ inline void FenceOperands(Accumulator (&to)[kCount]) {
#pragma unroll
  for (int operand = 3; operand < kCount + 3; ++operand) {
    asm volatile("" : WGMMA_BIND(operand)::"memory");
  }
}

// Starts the products of one stage as one group.
__device__ inline void MultiplyStage(PartAccumulators& to, unsigned b, unsigned a, bool adds) {
  WgmmaFence();
#pragma unroll
  for (int i = 0; i < kInstructionsPerStage; ++i) {
    Wgmma(to, MatrixDescriptor<kLinesOfBAlongK>(b, SlicesOf(i).b),
          MatrixDescriptor<kLinesOfAAlongK>(a, SlicesOf(i).a), adds || i > 0);
  }
  WgmmaCommit();
}

}  // namespace gemmlab
