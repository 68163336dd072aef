// wgmma's shared memory: the ring of stages that passes tiles from the producer to the consumers,
// then the epilogue's staging area, the barriers, and any block scales.
#pragma once

#include "hopper/left-fragments.cuh"
#include "hopper/runs.cuh"
#include "hopper/scales.cuh"
#include "hopper/tile-loader.cuh"

namespace gemmlab {

constexpr int kWarpgroup = 128;
constexpr int kConsumerColumns = 64;
constexpr int kConsumers = (TILE_N - 1) / kConsumerColumns + 1;
constexpr int kConsumerWarps = kConsumers * kWarpgroup / 32;
constexpr int kThreads = (kConsumers + 1) * kWarpgroup;
constexpr int kClusterBlocks = CLUSTER_M * CLUSTER_N;

// With TRIMS_B, B is one box that ends with its last column, since TMA is slow to make up zeros.
// The blocks that share it take turns to fetch it.
#ifndef TRIMS_B
#define TRIMS_B 0
#endif

// Blocks side by side share A; blocks above one another share B.
using LoaderA = TileLoader<TILE_M, kLinesOfAAlongK, CLUSTER_N, kStackedA>;
using LoaderB = TileLoader<TILE_N, kLinesOfBAlongK, CLUSTER_M, kStackedB, TRIMS_B>;
constexpr int kStageBytes = LoaderA::kBytes + LoaderB::kBytes;
constexpr int kStagingBytesPerWarp = kStoresRuns ? kRunStagingBytes : STAGING_BOXES * kBoxBytes;

// A place in the ring.
//
// For a few tokens TILE_N is under 64, which leaves nearly all of the ring to the weights. wgmma
// still reads 64 lines of B. Whatever follows the real ones only reaches columns that C lacks.
struct Ring {
  unsigned base;
  int stage = 0;
  unsigned parity = 0;

  __device__ unsigned b() const { return base + stage * kStageBytes; }
  __device__ unsigned a() const { return b() + LoaderB::kBytes; }
  __device__ unsigned Staging(int warp) const {
    return base + STAGES * kStageBytes + warp * kStagingBytesPerWarp;
  }
  // Opens when a stage's tiles have arrived.
  __device__ unsigned Full(int of) const { return Staging(kConsumerWarps) + 8 * of; }
  // Opens when every consumer warp of the cluster has finished with them.
  __device__ unsigned Empty(int of) const { return Full(STAGES + of); }
  __device__ unsigned scales() const { return Empty(STAGES) + stage * BlockScales::kStageBytes; }

  __device__ void Advance() {
    if (++stage < STAGES) return;
    stage = 0;
    parity ^= 1;
  }
};

// Where threads read a stage themselves, each tells its own block's producer that it has done so.
constexpr int kReleasingLanes = BlockScales::kAny || kGathersB || kLoadsC ? 32 : 1;
constexpr int kEmptyArrivals = kConsumerWarps * (kReleasingLanes + kClusterBlocks - 1);

// Tells every producer of the cluster that this warp has finished with a stage.
__device__ inline void Release(unsigned empty) {
  const int lane = threadIdx.x % 32;
  if constexpr (kReleasingLanes > 1) {
    Arrive(empty);
    if (lane < kClusterBlocks && lane != blockIdx.x % kClusterBlocks) ArriveInBlock(empty, lane);
  } else if constexpr (kClusterBlocks > 1) {
    if (lane < kClusterBlocks) ArriveInBlock(empty, lane);
  } else {
    if (lane == 0) Arrive(empty);
  }
}

}  // namespace gemmlab
