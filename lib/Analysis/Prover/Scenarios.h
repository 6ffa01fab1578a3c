// Ordinary values for what a launch leaves open, chosen so that a correct kernel stays correct.

#ifndef KERF_LIB_ANALYSIS_PROVER_SCENARIOS_H
#define KERF_LIB_ANALYSIS_PROVER_SCENARIOS_H

#include "Tiles.h"
#include "llvm/ADT/MapVector.h"

namespace kerf::races {

/// What must hold for both events to happen.
inline std::array<Term, 4> conditionsOf(const Event &first, const Event &second) {
  return {first.facts, second.facts, first.guard, second.guard};
}

/// Every position if `all`; else the first two and the last along each axis.
std::vector<Triple> positionsIn(const Triple &extents, bool all);
/// The blocks that are tried: the first, its neighbour along each axis, and the last.
std::vector<Triple> blocksOf(const Scenario &scenario);

class Scenarios {
public:
  explicit Scenarios(Model &model);

  /// The sizes worth trying for a race, or with `ragged` for a divergent barrier.
  SmallVector<int64_t, 2> sizesToTry(bool ragged) const;
  /// A size that gives every block work, and the first a second round of a loop over the grid.
  int64_t sizeBeyondGrid() const { return sizesToTry(false)[0] + 1; }
  /// Sets each parameter that bounds an index to `size`, and keeps the strides and offsets large
  /// and unrelated. Then it changes what it must to meet `conditions`.
  Scenario make(int64_t size, ArrayRef<Term> conditions);
  /// As `make`, but a parameter that bounds only the position within a block is small. Nothing if
  /// the guards of the two events have no such bound.
  std::optional<Scenario> withFewPerBlock(int64_t size, const Event &first, const Event &second);
  /// Other launches that the author may as well have meant. Each departs from `make` in one guess.
  SmallVector<Scenario, 0> alternatives(int64_t size, const Event &first, const Event &second);
  /// Launches with sizes and strides of many magnitudes, whether or not they suit one another.
  SmallVector<Scenario, 0> probes(const Event &first, const Event &second);
  /// The scenario for one block that gets to both events, as far as conditions on the whole block
  /// decide. If none does, other values are tried for the parameters of those that both are under.
  std::optional<Scenario> reaching(Scenario scenario, const Event &first, const Event &second);
  /// Other values for the parameters, if no block gets to the barrier and one then does.
  std::optional<Scenario> reaching(Scenario scenario, const Point &barrier);
  /// Raises the loop's bounds until the first thread makes two rounds of it.
  void repeat(Scenario &scenario, const Loop &loop, unsigned depth);
  /// The scenario with blocks of one warp; nothing if they have no more, or facts give their size.
  std::optional<Scenario> withOneWarp(Scenario scenario) const;
  /// The scenario's parameters, with those in `mentioned` first.
  SmallVector<Witness::Parameter, 0> parametersOf(const Scenario &scenario,
                                                  ArrayRef<Term> mentioned) const;

  const Tiles tiles;

private:
  /// In rising order of how much is known about the parameter.
  enum class Role { Stride, BoundWithinBlock, Bound };

  void findSpans();
  void findRoles();
  void findPowersOfTwo();
  void findReversedIndices();
  void findShifts();
  Scenario sized(int64_t size) const;
  Scenario meeting(Scenario scenario, ArrayRef<Term> conditions, int64_t size);
  void meet(Scenario &scenario, Term condition, int64_t size);
  bool boundsWithinBlock(Term condition) const;
  bool isIdle(unsigned axis) const;
  bool onlyPicksScratch(unsigned axis) const;
  bool takesRemainder(const Event &event, unsigned axis) const;
  bool stepsByOneBlock(unsigned axis) const;
  std::optional<Triple> blockMeeting(const Scenario &scenario, ArrayRef<Term> conditions);
  bool varyToMeet(Scenario &scenario, ArrayRef<Term> conditions, ArrayRef<Term> kept);
  void matchDivisors(Scenario &scenario, const Event &event) const;
  void shrinkBlock(Scenario &scenario, int64_t threads) const;
  SmallVector<Term> parametersIn(ArrayRef<Term> roots) const;

  Model &model;
  Terms &terms;
  Scenario launch;
  /// How many elements a block covers.
  Triple spans{};
  llvm::MapVector<Term, Role> roles;
  /// The parameters whose bits go into an address, as the width of a sorting network's step does.
  llvm::DenseSet<Term> powersOfTwo;
  /// For the `n` of a reversed index such as `16 * n - 1 - i`, how many elements each unit covers.
  llvm::DenseMap<Term, int64_t> units;
  /// The parameters by which an index turns in a ring, and those by which a scan looks back.
  llvm::DenseSet<Term> rotations, lookBacks;
  /// Whether a size must also be tried that fits one block, and the shortest array that it must
  /// fit.
  bool needsSizeOfBlock = false;
  int64_t shortestArray = 0;
  /// How many more sets of parameters `varyToMeet` may try for this kernel.
  int64_t trialsLeft = 8192;
};

} // namespace kerf::races

#endif // KERF_LIB_ANALYSIS_PROVER_SCENARIOS_H
