// How wgmma adds beta·C where TMA can load it.
//
// The old C travels through the ring, in stages that follow a tile's last step of k. It is added to
// the accumulators, and the tile then leaves as it does with beta = 0.
#pragma once

#include "hopper/ring.cuh"
#include "packet.cuh"

namespace gemmlab {

// A stage holds some of the epilogue's boxes, each for every strip of the tile.
constexpr int kStrips = (TILE_N - 1) / kBoxColumns + 1;
constexpr int kOldBoxBytes = kStrips * kBoxBytes;
constexpr int kOldBoxesPerStage = kStageBytes / kOldBoxBytes;

// Fills the ring's stage with the boxes from `first` on.
__device__ inline void LoadOldC(const Ring& ring, const TensorMap& c, int matrix, Origin tile,
                                int first) {
  const unsigned full = ring.Full(ring.stage);
  const int boxes = min(kOldBoxesPerStage, kBoxesPerTile - first);
  ArriveExpecting(full, boxes * kOldBoxBytes);
#pragma unroll 1
  for (int i = 0; i < boxes; ++i) {
#pragma unroll 1
    for (int strip = 0; strip < kStrips; ++strip) {
      const Origin at = {tile.row + (first + i) * kBoxRows, tile.column + strip * kBoxColumns};
      const auto [x, y] = kTransposesC ? Origin{at.column, at.row} : at;
      const unsigned to = ring.b() + i * kOldBoxBytes + strip * kBoxBytes;
      kBatched ? LoadStackedBox(to, c, x, y, matrix, full) : LoadBox(to, c, x, y, full);
    }
  }
}

// Makes each accumulator of a whole box alpha · sum + beta · C.
__device__ inline void AddOldC(Accumulators& total, Ring& ring, int warp, Accumulator alpha,
                               Accumulator beta) {
  constexpr int kRun = kTransposesC ? 1 : 2;  // Neighbours in the accumulators and in the box.
  constexpr int kBoxAccumulators = kBoxRows / 2;
  const int strip = min(warp, kStrips - 1);  // A narrow tile leaves warps with nothing to store.
  // Or the compiler would put off the scales, and keep them all in registers.
  FenceOperands(total);
#pragma unroll
  for (int box = 0; box < kBoxesPerTile; ++box) {
    const int place = box % kOldBoxesPerStage;
    if (place == 0) AwaitBarrier(ring.Full(ring.stage), ring.parity);
    const unsigned start = ring.b() + place * kOldBoxBytes + strip * kBoxBytes;
#pragma unroll
    for (int i = 0; i < kBoxAccumulators; i += kRun) {
      const Origin at = PlaceOfAccumulator({0, 0}, i);
      const unsigned from =
          kTransposesC ? TransposedPlace(at) : Swizzled(at.column, at.row * sizeof(Output));
      const auto old = LoadShared<Packet<Output, kRun>>(start + from);
#pragma unroll
      for (int e = 0; e < kRun; ++e) {
        Accumulator& own = total[box * kBoxAccumulators + i + e];
        own = alpha * own + beta * Widen(old.values[e]);
      }
    }
    if (place + 1 < kOldBoxesPerStage && box + 1 < kBoxesPerTile) continue;
    // An arrival can overtake loads that nothing has waited for, and TMA would then overwrite them.
    FenceAsyncProxy();
    __syncwarp();
    Release(ring.Empty(ring.stage));
    ring.Advance();
  }
}

}  // namespace gemmlab
