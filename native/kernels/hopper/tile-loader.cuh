// How TMA brings one stage of an operand into shared memory. memory.ts makes the maps to match.
#pragma once

#include "hopper/async.cuh"
#include "hopper/instruction.cuh"

namespace gemmlab {

// A position is a row of A or a column of B. The kSharers blocks of a cluster that need the tile
// each fetch some of its boxes, and multicast them to all. With kWhole it is not cut between them,
// and only one of them must load it.
template <int kPositions, bool kLinesAlongK, int kSharers, bool kStacked, bool kWhole = false>
struct TileLoader {
  static constexpr int kParts = kWhole ? 1 : kSharers;
  // Along k a line is one position. Across k it is many, so only whole panels can be loaded.
  static constexpr int kSide = kLinesAlongK ? kPanelLines : kStageDepth;  // Of a panel.
  static constexpr int kPanels = (kPositions - 1) / kSide + 1;
  static constexpr int kLines = kLinesAlongK ? kPositions : kPanels * kSide;
  static constexpr int kBytes = kLines * kLineBytes;
  // A box is a panel if those divide evenly, or else a sharer's part of a panel, or of the tile.
  static constexpr int kBoxLines = kLines % kSide != 0     ? kLines / kParts
                                   : kPanels % kParts == 0 ? kSide
                                                           : kSide / kParts;
  static_assert(kBoxLines % 8 == 0, "A box starts where the swizzle does.");

  __device__ static void Load(unsigned to, const TensorMap& map, int matrix, int first_position,
                              int depth, unsigned full, int rank, unsigned short sharers,
                              bool streams = false) {
#pragma unroll
    for (int turn = 0; turn < kLines / kBoxLines / kParts; ++turn) {
      const unsigned line = (turn * kParts + (kWhole ? 0 : rank)) * kBoxLines;
      const int x = kLinesAlongK ? depth : first_position + line / kSide * kSide;
      const int y = kLinesAlongK ? first_position + line : depth + line % kSide;
      const unsigned box = to + line * kLineBytes;
      if constexpr (kStacked && kSharers == 1) {
        LoadStackedBox(box, map, x, y, matrix, full);
      } else if constexpr (kStacked) {
        MulticastStackedBox(box, map, x, y, matrix, full, sharers);
      } else if constexpr (kSharers == 1) {
        streams ? StreamBox(box, map, x, y, full) : LoadBox(box, map, x, y, full);
      } else {
        MulticastBox(box, map, x, y, full, sharers);
      }
    }
  }
};

}  // namespace gemmlab
