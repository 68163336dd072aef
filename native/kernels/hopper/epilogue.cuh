// wgmma's epilogue: how a warp's accumulators reach C: through shared memory, one box at a time.
//
// A box is 16 columns of C by 128 bytes. Each warp has STAGING_BOXES of its own, so warps never
// wait for each other. With ASYNC_STORES TMA takes a box from there. It cannot when C's columns are
// not 16-byte aligned, nor can it stop at a group's end; then the warp writes the box out itself.
#pragma once

#include "extras.cuh"
#include "hopper/async.cuh"
#include "hopper/instruction.cuh"

namespace gemmlab {

constexpr int kBoxColumns = 16;
constexpr int kBoxBytes = kBoxColumns * kLineBytes;
constexpr bool kNarrowBoxes = ASYNC_STORES && sizeof(Output) == 2;
constexpr int kBoxRows = kNarrowBoxes ? 64 : 32;
constexpr int kBoxesPerTile = TILE_M / kBoxRows;  // Rows left over go straight from registers.
static_assert(kBoxesPerTile % STAGING_BOXES == 0, "A box's place in the staging area is fixed.");

// Only TILE_M can be fitted closely to the problem, and only columns can have groups or scales of
// their own along k. Where it needs the reverse, the engine trades the places of A and B, and the
// product is then transposed on the way out.
#if TRANSPOSES_C
constexpr bool kTransposesC = true;
#else
constexpr bool kTransposesC = false;
#endif

// With beta = 1, TMA can add to C in place of storing.
#if ADDS_TO_C
constexpr bool kAddsToC = true;
#else
constexpr bool kAddsToC = false;
#endif

// Otherwise TMA loads the old C, wherever it can store the new. See hopper/old-c.cuh.
constexpr bool kLoadsC = READS_C && ASYNC_STORES;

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

template <class To, class From>
__device__ inline To BitCast(From from) {
  return reinterpret_cast<const To&>(from);
}

__device__ inline BoxPart TakeBox(const Accumulators& from, int box, Accumulator alpha) {
  // A warp that writes C itself may have the old C to add first.
  auto value = [&](int i) { return ASYNC_STORES ? Activate(alpha * from[i]) : alpha * from[i]; };
  BoxPart part;
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if constexpr (kNarrowBoxes) {
      part.words[i] = NarrowPair(value(box * 32 + 2 * i), value(box * 32 + 2 * i + 1));
    } else {
      part.words[i] = BitCast<unsigned>(value(box * 16 + i));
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

// A box whose columns become C's rows has a line for each of its rows. Lines of 64 bytes are
// swizzled by twos, and lines of 32 bytes by fours.
__device__ inline unsigned TransposedPlace(Origin in_box) {
  constexpr unsigned kElementBytes = kLineBytes / kBoxRows, kBytes = kBoxColumns * kElementBytes;
  const unsigned start = in_box.row * kBytes;
  return start + (in_box.column * kElementBytes ^ start / kLineBytes * 16 % kBytes);
}

__device__ inline void StageBoxTransposed(unsigned staging, const BoxPart& part) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int quarter = 0; quarter < 4; ++quarter) {
    const unsigned* words = part.words + 4 * quarter;
    const unsigned start = staging + quarter * kBoxBytes / 4;
    if constexpr (kNarrowBoxes) {
      const unsigned to = start + TransposedPlace({lane / 16 * 8 + lane % 8, lane & 8});
      asm volatile(
          "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(to),
          "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
          : "memory");
    } else {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const unsigned to = start + TransposedPlace(PlaceOfAccumulator({0, 0}, i));
        asm volatile("st.shared.b32 [%0], %1;" ::"r"(to), "r"(words[i]) : "memory");
      }
    }
  }
}

template <class T>
__device__ inline T LoadShared(unsigned from) {
  return *static_cast<const T*>(__cvta_shared_to_generic(from));
}

// One product's part of C: rows up to m, and columns from `first_column` up to n.
struct Destination {
  const TensorMap& map;
  Output* c;
  int m, n, ldc;
  Accumulator beta;
  int first_column = 0;
  unsigned matrix = 0;

  __device__ bool Holds(Origin at) const { return Region{{0, first_column}, {m, n}}.Holds(at); }
};

// A lane takes a row, so each of the warp's stores is one run of 32 neighbours. With so few warps
// the count of instructions is the limit here: it does not pay to align the runs.
__device__ inline void WriteBox(const Destination& to, Origin origin, unsigned staging) {
  // Read afresh, or all the addresses below would be kept in registers throughout the main loop.
  int lane;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane), "+r"(origin.column));
  const int columns = origin.row + lane < to.m ? to.n - origin.column : 0;
  auto is_own = [&](int i) {
    return i < columns && (!kGrouped || origin.column + i >= to.first_column);
  };
  Output* first = to.c + (origin.row + lane) + Offset(origin.column) * to.ldc;
  // All of a batch is read before any is written, so that the reads overlap.
  constexpr int kBatch = READS_C ? 8 : 4;
#pragma unroll
  for (int start = 0; start < kBoxColumns; start += kBatch) {
    Accumulator values[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const unsigned from = staging + Swizzled(start + i, lane * 4);
      unsigned word;
      asm volatile("ld.shared.b32 %0, [%1];" : "=r"(word) : "r"(from));
      values[i] = BitCast<Accumulator>(word);
      if (READS_C && is_own(start + i)) values[i] += to.beta * Widen(first[Offset(i) * to.ldc]);
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i, first += to.ldc) {
      if (is_own(start + i)) *first = Narrow(Activate(values[i]));
    }
  }
}

// Half a warp takes a line, which is 16 neighbours in C.
__device__ inline void WriteBoxTransposed(const Destination& to, Origin origin, unsigned staging) {
  const int column = threadIdx.x % kBoxColumns;
#pragma unroll 2
  for (int row = threadIdx.x % 32 / kBoxColumns; row < kBoxRows; row += 2) {
    const Origin at = {origin.row + row, origin.column + column};
    if (!to.Holds(at)) continue;
    Output* element = to.c + at.column + Offset(at.row) * to.ldc;
    const unsigned from = staging + TransposedPlace({row, column});
    if (ASYNC_STORES) {
      *element = LoadShared<Output>(from);
    } else {
      const Accumulator old = READS_C ? to.beta * Widen(*element) : 0;
      *element = Narrow(Activate(LoadShared<Accumulator>(from) + old));
    }
  }
}

// Does TMA's job for a box that holds another group's columns too.
__device__ inline void CopyRaggedBox(const Destination& to, Origin origin, unsigned staging) {
  if (kTransposesC) return WriteBoxTransposed(to, origin, staging);
  const int byte = threadIdx.x % 8 * 16;
#pragma unroll 1
  for (int line = threadIdx.x % 32 / 8; line < kBoxColumns; line += 4) {
    const Origin at = {origin.row + byte / int(sizeof(Output)), origin.column + line};
    if (!to.Holds(at)) continue;
    Output* first = to.c + at.row + Offset(at.column) * to.ldc;
    *reinterpret_cast<uint4*>(first) = LoadShared<uint4>(staging + Swizzled(line, byte));
  }
}

// Starts a staged box on its way.
__device__ inline void SendStagedBox(const Destination& to, Origin origin, unsigned staging) {
  const bool is_ragged =
      kGrouped && (origin.column < to.first_column || origin.column + kBoxColumns > to.n);
  if (is_ragged && origin.column < to.n) CopyRaggedBox(to, origin, staging);
  if (threadIdx.x % 32 != 0) return;
  const Origin in_c = kTransposesC ? Origin{origin.column, origin.row} : origin;
  if (is_ragged) {
    CommitStores();  // `AwaitStores` counts on a group for every box.
  } else if (kAddsToC) {
    AddBox(to.map, in_c.row, in_c.column, staging);
  } else if (kBatched) {
    StoreStackedBox(to.map, in_c.row, in_c.column, to.matrix, staging);
  } else {
    StoreBox(to.map, in_c.row, in_c.column, staging);
  }
}

// A box that the warp writes itself waits in the staging area until its place is needed.
constexpr int kWriteLag = ASYNC_STORES || kBoxesPerTile == 0 ? 0 : STAGING_BOXES;
constexpr int kTurnsPerTile = kBoxesPerTile + kWriteLag;

// Takes one of the turns, in order, that send the warp's strip of C. While there are boxes left, a
// turn stages the box of its own number, which is `part`.
__device__ inline void SendInTurn(const Destination& to, Origin strip, int turn,
                                  const BoxPart& part, unsigned staging_area) {
  const unsigned staging = staging_area + turn % STAGING_BOXES * kBoxBytes;
  const Origin leaving = {strip.row + (turn - kWriteLag) * kBoxRows, strip.column};
  const bool leads = threadIdx.x % 32 == 0;
  if (ASYNC_STORES && leads) AwaitStores<STAGING_BOXES - 1>();
  if (!ASYNC_STORES && turn >= kWriteLag) {
    kTransposesC ? WriteBoxTransposed(to, leaving, staging) : WriteBox(to, leaving, staging);
  }
  if (turn >= kBoxesPerTile) return;
  __syncwarp();  // The box that was here before has left.
  if (kTransposesC) {
    StageBoxTransposed(staging, part);
  } else {
    StageBox(staging, part);
  }
  if (ASYNC_STORES) FenceAsyncProxy();
  __syncwarp();  // The box is whole.
  if (ASYNC_STORES) SendStagedBox(to, leaving, staging);
}

// Hands the accumulators from `kFirstRow` on to an epilogue of epilogue.cuh, pair by pair.
template <int kFirstRow, class Sink>
__device__ inline void StorePairs(const Sink& sink, Origin strip, const Accumulators& from) {
#pragma unroll
  for (int i = kFirstRow / 2; i < kAccumulators; i += 2) {
    const Origin at = PlaceOfAccumulator(strip, i);
    if constexpr (kTransposesC) {
      sink.Store({at.column, at.row}, {from[i]});
      sink.Store({at.column, at.row + 1}, {from[i + 1]});
    } else {
      sink.Store(at, {from[i], from[i + 1]});
    }
  }
}

}  // namespace gemmlab
