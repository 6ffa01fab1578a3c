#include "RaceChecker.h"
#include "llvm/Support/xxhash.h"

using namespace kerf;
using namespace kerf::races;

namespace {

/// Writes parts of a model as numbers that mean the same for another model. Whatever has an
/// identity is numbered in the order in which it is first met.
class Signature {
public:
  explicit Signature(const Model &model) : model(model) {}

  template <typename... Numbers> void add(Numbers... numbers) {
    (words.push_back(static_cast<int64_t>(numbers)), ...);
  }
  void addTerms(ArrayRef<Term> roots);
  void addPoint(const Point &point);
  void addEvent(const Event &event);
  Precedents::key_type finish();

private:
  void define(Term term);

  const Model &model;
  std::vector<int64_t> words;
  llvm::DenseMap<Term, unsigned> terms;
  /// Those that have a number, in its order.
  std::vector<Term> met;
  llvm::DenseMap<int64_t, unsigned> sites, loops, updates;
};

} // namespace

static std::pair<unsigned, bool> numberIn(llvm::DenseMap<int64_t, unsigned> &numbers, int64_t key) {
  auto [entry, isNew] = numbers.try_emplace(key, numbers.size());
  return {entry->second, isNew};
}

void Signature::addTerms(ArrayRef<Term> roots) {
  add(roots.size());
  for (Term term : roots) {
    auto [entry, isNew] = terms.try_emplace(term, terms.size());
    add(entry->second);
    if (isNew)
      met.push_back(term);
  }
}

void Signature::define(Term term) {
  add(term != nullptr);
  if (!term)
    return;
  add(term->kind, term->range.low, term->range.high, term->ownTraits,
      model.indexParameters.contains(term));
  addTerms(term->arguments);
  llvm::append_range(words, term->weights);
  if (!term->hasSite())
    return add(term->value);
  auto [number, isNew] = numberIn(sites, term->value);
  add(number);
  if (!isNew)
    return;
  const Site &site = model.sites[term->value];
  const Event *bump = site.bump ? model.eventAt(*site.bump) : nullptr;
  add(site.depth, site.perWarp, site.rises, bump != nullptr);
  addTerms({site.initial, site.next, site.amount, site.ceiling});
  addTerms(site.bases);
  if (bump)
    addEvent(*bump);
}

void Signature::addPoint(const Point &point) {
  auto addPosition = [&](Operation *op) {
    auto position = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
    add(reinterpret_cast<intptr_t>(position.getAsOpaquePointer()));
  };
  addPosition(point.op);
  add(model.paths[point.path].size(), point.loops.size());
  llvm::for_each(model.paths[point.path], addPosition);
  addTerms({point.guard, point.facts});
  for (unsigned index : point.loops) {
    const Loop &loop = model.loops[index];
    add(numberIn(loops, index).first, loop.hasBarrier);
    addTerms({loop.entry, loop.stay, loop.last});
  }
}

void Signature::addEvent(const Event &event) {
  addPoint(event);
  add(event.buffer, event.kind, event.footprint.size, event.footprint.flattened,
      event.update ? numberIn(updates, *event.update).first + 1 : 0,
      event.atomic ? static_cast<int>(*event.atomic) + 1 : 0, event.direction, event.isVolatile,
      event.rewritesVector, event.afterWait);
  const Phase &phase = event.phase;
  addTerms(event.footprint.rows);
  addTerms({event.footprint.offset, phase.warp, phase.block, phase.grid, phase.maybeWarp,
            phase.maybeGrid, phase.anyMemory});
  bool storesData = event.value && event.value->has(OnData | Vague);
  add(storesData ? event.value->traits & Varying : 0);
  addTerms(storesData ? nullptr : event.value);
}

Precedents::key_type Signature::finish() {
  for (size_t next = 0; next < met.size(); ++next)
    define(met[next]);
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(
      {reinterpret_cast<const uint8_t *>(words.data()), words.size() * sizeof(int64_t)});
  return {hash.low64, hash.high64};
}

Precedents::key_type RaceChecker::signatureOf(const Events &events) {
  Signature signature(model);
  const Launch &launch = model.launch;
  const Buffer &buffer = model.buffers[events.front()->buffer];
  signature.add(errors, model.hasFences, model.hasJumps, launch.maxThreads, launch.readsOnlyLane,
                launch.presumesWarpCount, buffer.space, buffer.size.value_or(0), events.size());
  signature.addTerms(llvm::to_vector(llvm::concat<const Term>(model.blockDim, model.gridDim)));
  for (const Synchronisation &barrier : model.synchronisations) {
    if (!barrier.mask)
      continue;
    signature.addPoint(barrier);
    signature.addTerms(barrier.mask);
  }
  for (const Event *event : events) {
    signature.addEvent(*event);
    signature.add(statusOf(*event), isPromoted(*event), racyOps.contains(event->op));
  }
  return signature.finish();
}

void RaceChecker::findRacesOnce(const Events &events, Precedents &precedents) {
  if (!model.kernel.getPattern() ||
      llvm::none_of(events, [](const Event *event) { return event->writes(); }))
    return findRaces(events);
  Precedents::key_type signature = signatureOf(events);
  if (auto known = precedents.find(signature); known != precedents.end()) {
    llvm::append_range(result.findings, known->second.findings);
    errors += known->second.errors;
    for (auto [event, outcome] : llvm::zip(events, known->second.accesses)) {
      statusOf(*event) = static_cast<Status>(outcome.first);
      if (outcome.second)
        racyOps.insert(event->op);
    }
    return;
  }

  size_t found = result.findings.size();
  unsigned errorsBefore = errors, pairsBefore = pairsChecked;
  findRaces(events);
  Precedent precedent{
      {result.findings.begin() + static_cast<ptrdiff_t>(found), result.findings.end()},
      {},
      errors - errorsBefore};
  // Only the check of a pair looks at the data. So a buffer that needed one to be clean sets no
  // precedent, and nor does an error for two stores, which other data might make equal.
  bool isFaulted = false, restsOnData = false;
  for (const Finding &finding : precedent.findings) {
    isFaulted |= finding.diag == Diag::PossibleRace || finding.diag == Diag::DataRace;
    restsOnData |= finding.diag == Diag::DataRace && finding.second.kind == AccessKind::Write;
  }
  if (prover.isExhausted() || restsOnData || (!isFaulted && pairsChecked != pairsBefore))
    return;
  for (const Event *event : events)
    precedent.accesses.emplace_back(static_cast<uint8_t>(statusOf(*event)),
                                    racyOps.contains(event->op));
  precedents.emplace(signature, std::move(precedent));
}
