// A consumer's main loop, which multiplies a tile's stages as they arrive, in its three forms.
#pragma once

#include "hopper/ring.cuh"

namespace gemmlab {

// The plain one. It calls `meanwhile(step)` while the Tensor Cores are busy.
template <class Total, class Meanwhile>
__device__ inline void MultiplySteps(Total& total, Ring& ring, int steps, int warp,
                                     Meanwhile meanwhile) {
  const int own_b = warp / 4 * kConsumerColumns * kLineBytes;
  unsigned last_empty;
  for (int step = 0; step < steps; ++step, ring.Advance()) {
    AwaitBarrier(ring.Full(ring.stage), ring.parity);
    MultiplyStage(total, ring.b() + own_b, ring.a(), step > 0);
    // One group is left running, so that the Tensor Cores are never idle.
    WgmmaWait<1>();
    if (step > 0) Release(last_empty);
    last_empty = ring.Empty(ring.stage);
    meanwhile(step);
  }
  WgmmaWait<0>();
  FenceOperands(total);
  Release(last_empty);
}

// With promotion. While one consumer adds, the other has the Tensor Cores. A tile
// that leaves no registers for a second set of accumulators is multiplied in parts.
template <class Meanwhile>
__device__ inline void PromoteSteps(Accumulators& total, Ring& ring, int steps, int warp,
                                    Meanwhile meanwhile) {
  constexpr int kParts = TILE_M / INSTRUCTION_ROWS;
  const int own_b = warp / 4 * kConsumerColumns * kLineBytes;
#pragma unroll
  for (int i = 0; i < kAccumulators; ++i) total[i] = 0;
  PartAccumulators sums;
  for (int step = 0; step < steps; ++step, ring.Advance()) {
    AwaitBarrier(ring.Full(ring.stage), ring.parity);
    const BlockScales scales(ring.scales(), warp);
#pragma unroll
    for (int part = 0; part < kParts; ++part) {
      MultiplyStage(sums, ring.b() + own_b, ring.a() + part * INSTRUCTION_ROWS * kLineBytes, false);
      if (part == 0) meanwhile(step);
      WgmmaWait<0>();
      FenceOperands(sums);
      if (part == kParts - 1) Release(ring.Empty(ring.stage));
#pragma unroll
      for (int i = 0; i < kPartAccumulators; ++i) {
        const int own = part * kPartAccumulators + i;
        total[own] += scales.For(own) * sums[i];
      }
    }
  }
}

// Where B passes through registers. Half a stage is gathered while the half before
// is multiplied.
template <class Total, class Meanwhile>
__device__ inline void GatherSteps(Total& total, Ring& ring, int steps, int warp,
                                   Meanwhile meanwhile) {
  constexpr int kHalf = kInstructionsPerStage / 2;
#pragma unroll
  for (int i = 0; i < kAccumulators; ++i) total[i] = 0;
  FenceOperands(total);
  unsigned last_empty;
  for (int step = 0; step < steps; ++step, ring.Advance()) {
    AwaitBarrier(ring.Full(ring.stage), ring.parity);
    MultiplyGathered<kHalf>(total, ring.b(), ring.a(), warp, 0);
    WgmmaWait<1>();
    if (step > 0) Release(last_empty);
    last_empty = ring.Empty(ring.stage);
    MultiplyGathered<kHalf>(total, ring.b(), ring.a(), warp, kHalf);
    WgmmaWait<1>();
    meanwhile(step);
  }
  WgmmaWait<0>();
  FenceOperands(total);
  Release(last_empty);
}

}  // namespace gemmlab
