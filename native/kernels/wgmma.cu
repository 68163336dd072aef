// Hopper's way: TMA feeds the Tensor Cores, and threads only direct the traffic.
//
// - One producer thread orders tiles of A and B into a ring of stages in shared memory.
// - Consumer warpgroups multiply them there with wgmma. Barriers pass each stage back and forth.
// - Blocks are persistent: each takes work after work from the scheduler, and the producer is
//   already loading the next while the consumers finish the last.
// - The blocks of a cluster take neighbouring tiles, and load what they share only once.
// - The epilogue overlaps the main loop: a finished tile waits in spare registers, and trickles out
//   while the next one is multiplied.
//
// wgmma gives each thread neighbours along a row, but C is contiguous along its columns. So the
// kernel computes the transpose, Bᵀ·Aᵀ: B is the instruction's left operand and A its right.
#include "epilogue.cuh"
#include "hopper/late-copy.cuh"
#include "hopper/main-loop.cuh"
#include "hopper/old-c.cuh"
#include "hopper/overlap.cuh"
#include "hopper/ring.cuh"
#include "hopper/strip.cuh"
#include "scheduler.cuh"
#include "split-scale.cuh"

using namespace gemmlab;

// One thread is enough to produce, unless there are groups to search or scales to fetch.
constexpr bool kWarpProduces = kGrouped || BlockScales::kAny;
static_assert(!kGroupsRows, "The engine transposes them into groups of columns.");

// L2 keeps nothing of an A that is read again and again but does not quite fit. If it is told to
// give up so many sixteenths of it first, it keeps the rest.
#ifndef STREAMED_SIXTEENTHS
#define STREAMED_SIXTEENTHS 0
#endif
__device__ inline bool IsStreamed(unsigned step) {
  return STREAMED_SIXTEENTHS > 0 && step * STREAMED_SIXTEENTHS % 16 < STREAMED_SIXTEENTHS;
}

// Steps along k from one held box to the next, which leaves the first time to drain.
constexpr int kStepsPerHeldBox = 2;

// Finding a strip takes two divisions. A lone consumer has the registers to keep the answer, and
// does them while the first stage is on its way.
constexpr bool kFindsStripFirst = kConsumers == 1;

// With COPIES_LATE the kernel finishes the repack of its own operands.
#if COPIES_LATE
constexpr bool kCopiesLate = true;
#define LATE_PARAMETER , LateCopies* late
#else
constexpr bool kCopiesLate = false;
constexpr LateCopies* late = nullptr;
#define LATE_PARAMETER
#endif

// An even share of the registers is 168 a thread. The producer gives up most of its own.
constexpr int kDataRegisters = kAccumulators + (kPromotes ? kPartAccumulators : 0) +
                               16 * HELD_BOXES + (READS_C ? 64 : 0) + LinearTerms::kRegisters +
                               (kGathersB ? 32 : 0);
constexpr bool kSchedulesMore = kSplitsK || kStacking != Stacking::kNone;
constexpr bool kMovesRegisters = kConsumers == 2 && kDataRegisters >= (kSchedulesMore ? 112 : 128);
constexpr int kProducerRegisters = kCopiesLate                           ? 72
                                   : kSchedulesMore && BlockScales::kAny ? 56
                                   : kSchedulesMore || BlockScales::kAny ? 40
                                                                         : 24;
constexpr int kConsumerRegisters = (3 * 168 - kProducerRegisters) / 2;

// split-fp32.cu scaled each row of A and column of B by a power of two. These undo that.
struct Exponents {
  const int *of_rows, *of_columns;
};
#if PRECISION == FP32
#define EXPONENTS_PARAMETER , const Exponents exponents
#define EXPONENTS exponents
#else
#define EXPONENTS_PARAMETER
#define EXPONENTS Exponents()
#endif

__device__ inline void Unscale(Accumulators& total, Origin strip, Exponents exponents, int m,
                               int n) {
#pragma unroll
  for (int i = 0; i < kAccumulators; ++i) {
    const Origin at = PlaceOfAccumulator(strip, i);
    const int exponent =
        exponents.of_rows[min(at.row, m - 1)] + exponents.of_columns[min(at.column, n - 1)];
    total[i] = TimesPowerOfTwo(total[i], exponent - 2 * kSplitBias);
  }
}

__device__ inline void Produce(Ring ring, const TileGrid& grid, Scheduler<true> scheduler,
                               const TensorMap& a, const TensorMap& b, const TensorMap& c,
                               const Extras& extras, const LateCopies* late) {
  const int down = RankDown(), across = RankAcross();
  const unsigned short share_a = (CLUSTER_N == 1 ? 1 : 1 | 1 << CLUSTER_M) << down;
  const unsigned short share_b = ((1 << CLUSTER_M) - 1) << across * CLUSTER_M;
  const bool leads = !kWarpProduces || threadIdx.x % 32 == 0;
  auto await_empty = [&] {
    AwaitBarrier(ring.Empty(ring.stage), ring.parity ^ 1);  // Passes at once on the first lap.
    if (kWarpProduces) __syncwarp();                        // No lane falls a lap behind.
  };
  if (!scheduler.Start()) return;
  Work work;
  int turn = 0;
  do {
    work = scheduler.Current();
    const Origin own = BlockOrigin(grid, work);
    const Origin origin = {own.row, LoadedColumn(own.column, grid.n)};
    if (turn == 0) WaitForPriorGrid();
    if constexpr (kCopiesLate) {
      AwaitLateCopy(late->a, origin.row + LoaderA::kLines);
      AwaitLateCopy(late->b, origin.column + LoaderB::kLines);
    }
    // Every other tile starts at the end of k, where the one before stopped, which is still in L2.
    const bool backwards = turn++ % 2 == 1;
    for (int done = 0; done < work.steps; ++done, ring.Advance()) {
      const int step = work.first_step + (backwards ? work.steps - 1 - done : done);
      const int depth = step * kStageDepth;
      const unsigned full = ring.Full(ring.stage);
      await_empty();
      if (leads) {
        ArriveExpecting(full, kStageBytes - (TRIMS_B ? (TILE_N - grid.n) * kLineBytes : 0));
        LoaderA::Load(ring.a(), a, work.matrix, origin.row, depth, full, across, share_a,
                      IsStreamed(step));
        if (!TRIMS_B || unsigned(step) % CLUSTER_M == down) {
          LoaderB::Load(ring.b(), b, work.matrix, origin.column, depth, full, down, share_b);
        }
      }
      if constexpr (BlockScales::kAny) {
        BlockScales::Fetch(ring.scales(), extras, work.matrix, origin, grid.m, grid.n, step, full);
      }
    }
    const bool loads_c = kLoadsC && work.IsWhole();
    for (int box = 0; loads_c && box < kBoxesPerTile; box += kOldBoxesPerStage, ring.Advance()) {
      await_empty();
      if (leads) LoadOldC(ring, c, work.matrix, origin, box);
      if (BlockScales::kAny) Arrive(ring.Full(ring.stage));  // In place of the scales' arrivals.
    }
  } while (scheduler.Advance(work));
  if (BlockScales::kAny) asm volatile("cp.async.wait_all;" ::: "memory");
  // The block must outlive the last arrivals that the other blocks send to its barriers.
  for (int i = 0; kClusterBlocks > 1 && i < STAGES; ++i, ring.Advance()) await_empty();
}

__device__ inline void Consume(Ring ring, const TileGrid& grid, Scheduler<true> scheduler, int warp,
                               Accumulator alpha, const Destination& c, const Extras& extras,
                               const Split& split, Exponents exponents) {
  constexpr int kSentAtOnce = kBoxesPerTile - HELD_BOXES;
  constexpr int kLaterTurns = kTurnsPerTile - kSentAtOnce;
  const unsigned staging = ring.Staging(warp);
  const Accumulator alpha_left = LinearTerms::kAny ? 1 : alpha;
  const Accumulator alpha_of_boxes = kLoadsC ? 1 : alpha_left;
  Accumulators total;
  BoxPart held[kLaterTurns + 1];  // Only the first HELD_BOXES are used.
  bool holding = false;
  Strip strip = {{}, 0, 0, c.n};  // Of the last tile that was finished.
  auto own_c = [&]() -> Destination {
    Output* first = c.c + strip.matrix * extras.stride_c;
    return {c.map, first, c.m, strip.end_column, c.ldc, c.beta, strip.first_column, strip.matrix};
  };
  auto send = [&](int turn, const BoxPart& part) {
    SendInTurn(own_c(), strip.origin, turn, part, staging);
  };

  if (!scheduler.Start()) return;
  Work work;
  do {
    work = scheduler.Current();
    Strip next = StripOf(grid, work, warp);
    // Pins the divisions here, or the compiler would put them off until the stores.
    if (kFindsStripFirst) asm volatile("" : "+r"(next.origin.row), "+r"(next.origin.column));
    LinearTerms terms;
    auto meanwhile = [&](int step) {
      if (LinearTerms::kAny && step == 0) {
        terms.Load(extras, work.matrix, StripOf(grid, work, warp).origin, c.m, c.n);
      }
      if (!holding || step > kLaterTurns * kStepsPerHeldBox) return;
#pragma unroll
      for (int i = 0; i < kLaterTurns; ++i) {
        if (step == min((i + 1) * kStepsPerHeldBox, work.steps - 1)) send(kSentAtOnce + i, held[i]);
      }
    };
    if constexpr (kPromotes) {
      PromoteSteps(total, ring, work.steps, warp, meanwhile);
    } else if constexpr (kGathersB) {
      GatherSteps(total, ring, work.steps, warp, meanwhile);
    } else {
      MultiplySteps(total, ring, work.steps, warp, meanwhile);
    }
    strip = kFindsStripFirst ? next : StripOf(grid, work, warp);
    if constexpr (PRECISION == FP32) Unscale(total, strip.origin, exponents, c.m, c.n);

    holding = work.IsWhole() && !kStoresRuns;
    if constexpr (LinearTerms::kAny) {
      if (work.IsWhole()) terms.Apply(total, alpha);
    }
    if (holding) {
      if (kLoadsC) AddOldC(total, ring, warp, alpha_left, c.beta);
#pragma unroll
      for (int box = 0; box < kSentAtOnce; ++box) send(box, TakeBox(total, box, alpha_of_boxes));
      StoreLeftover(total, c, strip, alpha_left, extras);
    } else if (work.IsWhole()) {
      StoreRuns(own_c(), strip.origin, total, alpha_left, staging);
    } else {
      StorePairs<0>(PartialTile(split, grid, work), strip.origin, total);
    }
#pragma unroll
    for (int i = 0; i < HELD_BOXES; ++i) held[i] = TakeBox(total, kSentAtOnce + i, alpha_of_boxes);
  } while (scheduler.Advance(work));
#pragma unroll
  for (int i = 0; i < kLaterTurns; ++i) {
    if (holding) send(kSentAtOnce + i, held[i]);
  }
  // Shared memory must outlive the copies that read it.
  if (ASYNC_STORES || kStoresRuns) AwaitStores<0>();
}

// Without groups, the grid may not have more clusters than the scheduler has jobs.
extern "C" __global__ void __launch_bounds__(kThreads, 1)
    gemm(const __grid_constant__ TensorMap map_a, const __grid_constant__ TensorMap map_b,
         const __grid_constant__ TensorMap map_c, int m, int n, int k, Accumulator alpha,
         Accumulator beta, Output* c,
         int ldc EXTRAS_PARAMETER EXPONENTS_PARAMETER LATE_PARAMETER SPLIT_PARAMETER) {
  extern __shared__ __align__(1024) unsigned char memory[];  // The swizzle repeats every 1,024.
  const Ring ring = {unsigned(__cvta_generic_to_shared(memory))};
  // The shuffle shows the compiler that the whole warp has the same value.
  const int warp = __shfl_sync(~0u, threadIdx.x / 32, 0);
  const bool produces = threadIdx.x == kConsumers * kWarpgroup;

  if (produces) {
    PrefetchMap(map_a);
    PrefetchMap(map_b);
    if (ASYNC_STORES) PrefetchMap(map_c);
    for (int stage = 0; stage < STAGES; ++stage) {
      InitBarrier(ring.Full(stage), 1 + BlockScales::kArrivals);
      InitBarrier(ring.Empty(stage), kEmptyArrivals);
    }
    PublishBarriers();
  }
  __syncthreads();                        // Nobody uses a barrier before it exists,
  if (kClusterBlocks > 1) SyncCluster();  // in this block or in another.

  const TileGrid grid(m, n, TILE_M * CLUSTER_M, TILE_N * CLUSTER_N);
  const Scheduler<true> scheduler(grid, (k - 1u) / kStageDepth + 1, CALL_EXTRAS, SPLIT,
                                  blockIdx.x / kClusterBlocks, gridDim.x / kClusterBlocks);
  if (warp >= kConsumerWarps) {
    if (kMovesRegisters)
      asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kProducerRegisters));
    if (kWarpProduces ? warp == kConsumerWarps : produces) {
      Produce(ring, grid, scheduler, map_a, map_b, map_c, CALL_EXTRAS, late);
    }
    if (kCopiesLate && warp > kConsumerWarps) {
      WaitForPriorGrid();
      CopyLate(late, blockIdx.x * kCopyingWarps + (warp - kConsumerWarps - 1));
    }
  } else {
    if (kMovesRegisters)
      asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kConsumerRegisters));
    WaitForPriorGrid();
    LaunchDependents();
    Consume(ring, grid, scheduler, warp, alpha, {map_c, c, m, n, ldc, beta}, CALL_EXTRAS, SPLIT,
            EXPONENTS);
  }
}
