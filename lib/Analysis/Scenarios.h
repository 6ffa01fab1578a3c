// Ordinary values for what a launch leaves open, chosen so that a correct kernel stays correct.

#ifndef KERF_LIB_ANALYSIS_SCENARIOS_H
#define KERF_LIB_ANALYSIS_SCENARIOS_H

#include "Evaluator.h"
#include "llvm/ADT/MapVector.h"

namespace kerf::races {

class Scenarios {
public:
  explicit Scenarios(Model &model);

  /// That the block is no larger than the tiles into which the kernel divides `buffer`, as in
  /// `blockIdx.x * 128 + threadIdx.x`. Null if they imply nothing that is not known.
  Term impliedBlock(unsigned buffer);
  const Triple &tileOf(unsigned buffer) const { return tiles[buffer]; }

  /// The sizes worth trying for a race, or with `ragged` for a divergent barrier.
  SmallVector<int64_t, 2> sizesToTry(bool ragged) const;
  /// Sets each parameter that bounds an index to `size`, and keeps the strides and offsets large
  /// and unrelated. Then it changes what it must to meet `conditions`. With `fewPerBlock`, a
  /// parameter that bounds only the position within a block is small.
  Scenario make(int64_t size, ArrayRef<Term> conditions, bool fewPerBlock = false);
  /// Whether `fewPerBlock` makes a difference to `condition`.
  bool boundsWithinBlock(Term condition) const;
  /// Such as "2 blocks of 256 threads and n = 512", naming the parameters that `terms` depend on.
  std::string describe(const Scenario &scenario, ArrayRef<Term> mentioned) const;

private:
  /// In rising order of how much is known about the parameter.
  enum class Role { Stride, BoundWithinBlock, Bound };

  void findTiles();
  void noteTile(unsigned buffer, unsigned axis, int64_t extent);
  void chooseLaunch();
  void findSpans();
  void findRoles();
  void findMirrors();
  void meet(Scenario &scenario, Term condition, int64_t size);

  Model &model;
  Terms &terms;
  Scenario launch;
  /// By buffer; 0 where nothing is implied.
  std::vector<Triple> tiles;
  /// The largest block that the shared arrays fit, and how many elements a block covers.
  Triple sharedLimit{}, spans{};
  llvm::MapVector<Term, Role> roles;
  bool hasMirror = false;
};

} // namespace kerf::races

#endif // KERF_LIB_ANALYSIS_SCENARIOS_H
