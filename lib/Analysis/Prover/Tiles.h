// What a kernel's own constants say about the size of its blocks, where no fact gives that.

#ifndef KERF_LIB_ANALYSIS_PROVER_TILES_H
#define KERF_LIB_ANALYSIS_PROVER_TILES_H

#include "Evaluator.h"

namespace kerf::races {

/// The smallest extent that is likely to be meant.
constexpr int64_t fewThreads = 4;

/// Brings `extent` down to `bound`. An extent of 0 is no limit.
inline void lower(int64_t &extent, int64_t bound) {
  extent = extent ? std::min(extent, bound) : bound;
}

class Tiles {
public:
  explicit Tiles(Model &model);

  /// That the block is no larger than the tiles into which the kernel divides `buffer`, as in
  /// `blockIdx.x * 128 + threadIdx.x`. Null if they imply nothing that is not known.
  Term impliedBlock(unsigned buffer) const;
  const Triple &of(unsigned buffer) const { return tiles[buffer]; }
  /// Whether the block's extent goes into an address or a guard. In `N ? N : blockDim.x` it need
  /// not.
  bool usesExtent(unsigned axis) const { return extentsUsed[axis]; }
  /// It has no parameters yet.
  Scenario likeliestLaunch() const;

  /// The largest block that the shared arrays fit.
  Triple sharedLimit{};
  /// The block that has a thread for each element of a shared tile, `s[y][x]`; or 0.
  Triple fillingBlock{};
  /// Tiles of a kernel that also uses the block's size, so that they only suggest it: for each
  /// axis, and for all the threads. 0 is none.
  Triple hintedBlock{};
  int64_t hintedThreads = 0;

private:
  void findTiles();
  void noteTile(unsigned buffer, unsigned axis, int64_t extent);
  void findWarpTiles();
  void findDividedTiles();
  void findSmallArrays();
  void findFillingBlock();
  void findFlatAxes();
  void shareTiles();

  Model &model;
  Terms &terms;
  /// By buffer; 0 where nothing is implied.
  std::vector<Triple> tiles;
  std::array<bool, 3> extentsUsed{};
};

} // namespace kerf::races

#endif // KERF_LIB_ANALYSIS_PROVER_TILES_H
