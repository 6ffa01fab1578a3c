#include "Search.h"
#include "Guards.h"
#include "kerf/Transforms/Verdicts.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "kerf-insert-barriers"

using namespace kerf;
using namespace kerf::barriers;
using Sites = std::vector<Site>;

/// How often one search may run the analysis. A run that exhausts its budget takes seconds, and
/// counts for many.
static constexpr unsigned maxTrials = 300, trialsPerExhaustion = 100;
/// Beyond this many barriers, no other order of preference is tried.
static constexpr size_t maxToImprove = 4;

bool barriers::needsOrder(const Finding &finding) {
  return finding.isProven() && finding.diag != Diag::LostUpdate &&
         finding.severity != Severity::Warning;
}

namespace {

/// A finding or a lost update, by the positions of its accesses, which copies share.
struct Concern {
  FindingKind kind;
  const void *first, *second;
  std::string buffer;

  auto operator<=>(const Concern &) const = default;
};
using Concerns = std::set<Concern>;

struct Outcome {
  /// Those that are errors are in both.
  Concerns errors, all;
  bool isComplete = true;
};

class Search {
public:
  Search(FuncOp kernel, const KernelRaces &races, PromoteMode mode);
  std::optional<Sites> run(Sites sites);

private:
  const Outcome &outcomeWith(ArrayRef<Site> sites);
  bool suffices(ArrayRef<Site> sites, const Concerns &tolerated);
  Sites leastSubset(ArrayRef<Site> preferred, const Concerns &tolerated);
  Sites fewest(Sites sites, const Concerns &tolerated);
  void weaken(Sites &chosen, const Concerns &tolerated);
  bool isOnRacyBuffer(const Concern &concern) const {
    return llvm::any_of(before.errors,
                        [&](const Concern &error) { return error.buffer == concern.buffer; });
  }

  PromoteMode mode;
  mlir::OwningOpRef<ModuleOp> alone;
  Outcome before;
  using Key = std::tuple<TextName, TextSite, Site::Kind, unsigned, Scope, unsigned>;
  std::map<std::set<Key>, Outcome> outcomes;
  unsigned trials = 0;
};

} // namespace

static const void *positionOf(const Subject &subject) {
  return subject.op ? positionOnly(subject.stack().front()).getAsOpaquePointer() : nullptr;
}

static Outcome outcomeOf(const KernelRaces &races) {
  Outcome outcome;
  auto add = [&](const Finding &finding) {
    return *outcome.all
                .insert({finding.kind, positionOf(finding.first), positionOf(finding.second),
                         finding.first.buffer.name})
                .first;
  };
  for (const Finding &finding : races.findings) {
    if (needsOrder(finding))
      outcome.errors.insert(add(finding));
    // Which barriers all threads reach is settled by the choice of sites.
    else if (finding.kind != FindingKind::DivergentBarrier)
      add(finding);
    outcome.isComplete &= finding.kind != FindingKind::Gap || finding.gap != GapKind::Budget;
  }
  for (const Promotion &promotion : races.promotions)
    add(promotion.finding);
  return outcome;
}

Search::Search(FuncOp kernel, const KernelRaces &races, PromoteMode mode)
    : mode(mode), alone(isolate(kernel, mlir::SymbolTable(kernel->getParentOp()))),
      before(outcomeOf(races)) {}

const Outcome &Search::outcomeWith(ArrayRef<Site> sites) {
  std::set<Key> key;
  for (const Site &site : sites)
    key.emplace(site.text, site.statement, site.kind, site.lifts, site.scope, site.memory);
  auto [entry, isNew] = outcomes.try_emplace(std::move(key), Outcome{.isComplete = false});
  if (isNew && ++trials <= maxTrials) {
    mlir::OwningOpRef<ModuleOp> trial = alone->clone();
    if (succeeded(placeBarriers(*trial, sites))) {
      entry->second = outcomeOf(RaceAnalysis(*trial).kernels(mode).front());
      trials += entry->second.isComplete ? 0 : trialsPerExhaustion;
    }
    LDBG() << sites.size() << " barriers leave " << entry->second.errors.size() << " errors in "
           << entry->second.all.size() << " findings";
  }
  return entry->second;
}

bool Search::suffices(ArrayRef<Site> sites, const Concerns &tolerated) {
  const Outcome &outcome = outcomeWith(sites);
  return outcome.isComplete && outcome.errors.empty() &&
         std::ranges::includes(tolerated, outcome.all);
}

/// All of `preferred` suffice. The last site of the shortest prefix that does is needed, and the
/// search goes on among those before it.
Sites Search::leastSubset(ArrayRef<Site> preferred, const Concerns &tolerated) {
  Sites chosen;
  auto fallsShort = [&](size_t length) {
    Sites trial = chosen;
    llvm::append_range(trial, preferred.take_front(length));
    return !suffices(trial, tolerated);
  };
  while (!preferred.empty() && (chosen.empty() || fallsShort(0))) {
    size_t length = *llvm::partition_point(llvm::seq<size_t>(1, preferred.size()), fallsShort);
    chosen.push_back(preferred[length - 1]);
    preferred = preferred.take_front(length - 1);
  }
  return chosen;
}

static size_t countBarriers(ArrayRef<Site> sites) {
  return llvm::count_if(sites, [](const Site &site) { return site.kind != Site::Kind::Flags; });
}

/// Preferring late sites gives the fewest in straight code. Around a loop, or in a helper with
/// several callers, an early or an inner one may do the work of two.
Sites Search::fewest(Sites sites, const Concerns &tolerated) {
  Sites best;
  for (auto [outward, forward] : {std::pair(1, -1), std::pair(1, 1), std::pair(-1, -1)}) {
    auto tier = [&](const Site &site) {
      return std::tuple(site.kind != Site::Kind::Flags, site.restructures(), site.lifts, site.loops,
                        site.isRemote, outward * static_cast<int>(site.nesting));
    };
    std::ranges::sort(sites, {}, [&](const Site &site) {
      return std::tuple(tier(site), forward * static_cast<int>(site.position), site.kind,
                        site.text);
    });
    // Needless barriers under guards can make a proof fail, so each tier is tried without the rest.
    size_t count = 1;
    while (count < sites.size() && (tier(sites[count - 1]) == tier(sites[count]) ||
                                    !suffices(ArrayRef(sites).take_front(count), tolerated)))
      ++count;
    Sites chosen = leastSubset(ArrayRef(sites).take_front(count), tolerated);
    if (best.empty() || countBarriers(chosen) < countBarriers(best))
      best = std::move(chosen);
    if (countBarriers(best) <= 1 || countBarriers(best) > maxToImprove)
      break;
  }
  return best;
}

void Search::weaken(Sites &chosen, const Concerns &tolerated) {
  // A possible race that stays anyway could hide what a weaker barrier lets through.
  bool isSettled = llvm::none_of(tolerated, [&](const Concern &concern) {
    return concern.kind == FindingKind::Conflict && isOnRacyBuffer(concern);
  });
  for (Site &site : chosen) {
    auto tryWith = [&](auto &member, auto value) {
      auto old = std::exchange(member, value);
      if (old != value && !suffices(chosen, tolerated))
        member = old;
    };
    if (site.kind == Site::Kind::Flags)
      continue;
    if (isSettled)
      tryWith(site.scope, Scope::Warp);
    if (sourceLanguage(*alone) == Language::MSL)
      for (unsigned memory : {TextureMemory, DeviceMemory, SharedMemory})
        if (site.memory != memory)
          tryWith(site.memory, site.memory & ~memory);
  }
}

std::optional<Sites> Search::run(Sites sites) {
  // A barrier in the middle of an update that threads do collide on would hide it from the atomics.
  auto hidesUpdate = [&](const Outcome &outcome, const Site &site) {
    return llvm::any_of(outcome.all, [&](const Concern &concern) {
      return concern.kind == FindingKind::Conflict &&
             llvm::is_contained(site.partedUpdates, Location::getFromOpaquePointer(concern.first));
    });
  };
  const Outcome *best = nullptr;
  for (size_t count = 0; std::exchange(count, sites.size()) != sites.size() || !best;) {
    best = &outcomeWith(sites);
    llvm::erase_if(sites, [&](const Site &site) { return hidesUpdate(*best, site); });
  }
  // A race that has merely lost its witness is not repaired.
  auto stays = [&](const Concern &error) {
    auto isOnItsStores = [&](const Concern &other) {
      return other.first == error.first || other.first == error.second;
    };
    return error.kind == FindingKind::TornPayload ? llvm::any_of(best->all, isOnItsStores)
                                                  : best->all.contains(error);
  };
  if (sites.empty() || !suffices(sites, best->all) || llvm::any_of(before.errors, stays))
    return std::nullopt;

  // Doubts about other memory are worth a better place, but no further barrier.
  Concerns tolerated = best->all;
  for (const Concern &concern : before.all)
    if (!isOnRacyBuffer(concern))
      tolerated.insert(concern);
  Sites chosen = fewest(sites, tolerated);
  if (!suffices(chosen, best->all)) {
    Sites thorough = fewest(sites, best->all);
    auto cost = [](ArrayRef<Site> some) {
      return std::pair(llvm::count_if(some, std::mem_fn(&Site::restructures)), countBarriers(some));
    };
    if (cost(thorough) <= cost(chosen))
      chosen = std::move(thorough);
  }
  Concerns left = outcomeWith(chosen).all;
  weaken(chosen, left);
  std::ranges::sort(chosen, {}, &Site::position);
  if (trials > maxTrials)
    return std::nullopt;
  return chosen;
}

std::optional<Sites> barriers::chooseSites(FuncOp kernel, const KernelRaces &races, Sites sites,
                                           PromoteMode mode) {
  return Search(kernel, races, mode).run(std::move(sites));
}
