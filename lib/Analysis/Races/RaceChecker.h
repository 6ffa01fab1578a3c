// Turns the collisions in one model into promotions and findings.

#ifndef KERF_LIB_ANALYSIS_RACES_RACECHECKER_H
#define KERF_LIB_ANALYSIS_RACES_RACECHECKER_H

#include "Analysis/Prover/Layouts.h"
#include "Analysis/Prover/Witnesses.h"
#include "Precedents.h"
#include "kerf/Analysis/Races.h"

namespace kerf::races {

class RaceChecker {
public:
  RaceChecker(Model &model, PromoteMode mode, KernelRaces &result);
  /// It uses and adds to the `precedents` of other instances of its template.
  void run(Precedents &precedents);

private:
  using Events = SmallVector<const Event *>;

  /// What has been found about an update that collides with another.
  struct Collision {
    const Event *own = nullptr, *other = nullptr;
    std::optional<Witness> witness;
    /// As in `Promotion`.
    bool isUnlikely = false;
  };
  /// `Unstated`: large enough strides keep the threads apart, but kerf cannot say how large.
  enum class Layout { None, Unstated, Found };
  enum class Status : uint8_t { Open, Possible, Reported };

  /// The old value of a promoted update, its store, and by how much that changes it, if known.
  struct Slot {
    Term old = nullptr;
    const Event *store = nullptr;
    Term amount = nullptr;
  };

  /// The pairs that atomics would mend, and those with a plain access.
  enum class Pairs { Updates, Plain };
  /// What a proof needs that no fact gives.
  struct Assumed {
    /// The block fits the buffer's tile.
    bool tile = false;
    /// Its extent along x is a multiple of this.
    int64_t multiple = 1;
    /// An array of offsets ascends.
    bool ascent = false;
  };
  /// Events of which no pair of that kind collides, if the conditions hold.
  struct KeptApart {
    Pairs kind;
    const Event *writer;
    llvm::DenseSet<const Event *> members;
    std::vector<LayoutCondition> conditions;
  };

  // Conflicts.cpp
  void findPairs(Prover &with, const Events &events, Pairs kind, Settled settled, PairVisitor visit,
                 KnownApart known = nullptr);
  void findConflicts(const Events &events, Pairs kind, Settled settled);
  void findLostUpdates(const Events &events);
  void noteLostUpdate(const Event &first, const Event &second, unsigned pairings,
                      const Events &events);
  void findRaces(const Events &events);
  void checkPair(const Event &first, const Event &second, unsigned pairings, const Events &events);
  bool areInOneCollective(const Event &first, const Event &second) const;
  const Event &asUsed(const Event &event);
  Events membersOf(unsigned update) const;
  void promote(unsigned update, const Events &members, Finding finding);
  void concludeUpdates();
  bool promotesUnproven() const {
    return mode == PromoteMode::Auto || mode == PromoteMode::Possible;
  }
  bool isAllowedAt(const Point &point, Diag diag) const;
  bool isPromoted(const Event &event) const;
  Status &statusOf(const Event &event) { return statuses[&event - model.events.data()]; }

  // Precedents.cpp
  Precedents::key_type signatureOf(const Events &events);
  void findRacesOnce(const Events &events, Precedents &precedents);

  // Layouts.cpp
  Layout findLayout(const Event &first, const Event &second, const Events &events, Pairs kind);
  Layout tryLayout(const Events &members, Pairs kind, const Event &first, const Event &second);
  LayoutOutcome findConditions(ArrayRef<Event> events, Pairs kind, std::optional<unsigned> offsets,
                               Assumed &assumed);
  LayoutOutcome findDigitConditions(ArrayRef<Event> events, Pairs kind,
                                    std::optional<unsigned> offsets, Assumed &assumed);
  bool areApart(ArrayRef<Event> events, Pairs kind, std::optional<unsigned> offsets,
                Assumed &assumed);
  bool keepToOwnRows(const Event &first, const Event &second, unsigned pairings);
  bool keepsGuesses(Term condition);
  bool shareLayout(Group left, Group right, Pairs kind) const;
  void concludeLayouts();
  std::string arrayToStateDistinct(const Event &first, const Event &second);

  // Assumptions.cpp
  const Tiles &tiles() { return witnesses.scenarios().tiles; }
  unsigned refine(const Event &first, const Event &second, unsigned pairings);
  unsigned refine(Prover &with, const Event &first, const Event &second, unsigned pairings,
                  ProofOptions options, Assumed &assumed);
  Term blockUnder(const Assumed &assumed, unsigned buffer);
  void reportAssumed(const Assumed &assumed, const Event &event);
  void checkSingleBlock();
  void checkRows(const Events &events);
  void reportGaps();

  // Compounds.cpp
  std::optional<Witness> witnessWithEqualKeys(const Event &event, unsigned pairings);
  void findTornPayloads();
  const Event *extremumUpdateOf(const Event &source, const Event &store, Term condition);
  void findMixedUpdates(const Events &events);
  void findAtomicResets(const Events &events);
  void findNarrowScopes(const Events &events);

  // Slots.cpp
  std::optional<Slot> slotOf(const Event &access) const;
  Event underCounter(const Event &access, const Slot &slot) const;
  bool storesUnreserved(const Event &store, const Slot &slot);
  Status checkSlots(const Event &writer, const Event &other, unsigned pairings);

  // Barriers.cpp
  void checkBarriers();
  bool isPairedByWarps(const Synchronisation &barrier, Term cause);
  void checkGridBarriers();

  // Alignment.cpp
  void checkAlignment();

  // Findings.cpp
  Subject subjectAt(const Point &point) const { return {{point.op, model.paths[point.path]}}; }
  Subject subjectOf(const Event &event) const;
  /// The caller may complete the finding, until it reports the next.
  Finding &report(FindingKind kind, Diag diag, Subject first, Subject second = {},
                  std::optional<Witness> witness = {}, Remedy remedy = Remedy::None);

  Model &model;
  Terms &terms;
  PromoteMode mode;
  KernelRaces &result;
  /// The second has a budget of its own, for what only improves on a verdict.
  Prover prover, sideProver;
  WitnessFinder witnesses;
  /// By the index of the update.
  std::map<unsigned, Collision> collisions;
  std::vector<KeptApart> layouts;
  unsigned failedLayouts = 0;
  /// Reads, each under the condition that its value is used.
  std::map<const Event *, Event> usedReads;
  std::vector<Status> statuses;
  /// The ops at which a race has been reported.
  llvm::DenseSet<Operation *> racyOps;
  unsigned errors = 0, pairsChecked = 0;
};

/// Whether the two do no harm if their values are equal.
bool storesValues(const Event &first, const Event &second);
Remedy remedyFor(const Event &writer, const Event &other, const Witness &witness);

void printAccesses(const Model &model, llvm::raw_ostream &os);
void printFindings(const KernelRaces &races, llvm::raw_ostream &os);

/// Marks as atomic the reads that only serve an atomic, narrows an atomic on the word around a byte
/// or a half to what it changes, and makes the halves of a swap plain accesses.
void recogniseIdioms(Model &model);

} // namespace kerf::races

#endif // KERF_LIB_ANALYSIS_RACES_RACECHECKER_H
