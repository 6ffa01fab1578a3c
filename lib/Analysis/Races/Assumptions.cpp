// What a verdict rests on: the size of a block, one block, rows that do not overlap, and code that
// was not analysed.

#include "Harmless.h"
#include "RaceChecker.h"

using namespace kerf;
using namespace kerf::races;

/// The size of the warps, or parts of a warp, into which the address divides a block along x.
static int64_t groupSizeIn(const Model &model, const Event &event) {
  int64_t size = 1;
  SmallVector<Term> roots{ArrayRef(event.footprint.rows)};
  roots.push_back(event.footprint.offset);
  visitTerms(roots, [&](Term term) {
    if ((term->is(Kind::Div) || term->is(Kind::Mod)) && term->arguments[1]->isConstant() &&
        model.warpSize % term->arguments[1]->value == 0 &&
        model.mentions(term, model.blockDim[0]) &&
        (model.thread[1]->isConstant() || !model.mentions(term, model.thread[1])))
      size = std::max(size, term->arguments[1]->value);
    return term->kind < Kind::Thread;
  });
  return model.blockDim[0]->isConstant() ? 1 : size;
}

Term RaceChecker::blockUnder(const Assumed &assumed, unsigned buffer) {
  Term isWhole = terms.zero(terms.mod(model.blockDim[0], terms.constant(assumed.multiple)));
  return assumed.tile ? terms.all({isWhole, tiles().impliedBlock(buffer)}) : isWhole;
}

/// Tries the proofs that cost more or assume more. One that succeeds adds to `assumed`.
unsigned RaceChecker::refine(Prover &with, const Event &first, const Event &second,
                             unsigned pairings, ProofOptions options, Assumed &assumed) {
  if (first.rewritesVector != second.rewritesVector)
    return 0;
  options.allGuards = true;
  options.unequalValues = storesValues(first, second);
  Event one = first, other = second;
  if (options.unequalValues)
    for (Event *store : {&one, &other})
      store->value = withLanesAgreeing(model, store->value);
  pairings = with.collisions(one, other, pairings, options);
  if (!pairings || llvm::all_of(model.launch.block, [](int64_t extent) { return extent; }))
    return pairings;

  SmallVector<Assumed, 3> guesses;
  bool hasTile = tiles().impliedBlock(first.buffer);
  if (hasTile)
    guesses.push_back({.tile = true});
  if (int64_t size = std::max(groupSizeIn(model, first), groupSizeIn(model, second)); size > 1) {
    guesses.push_back({.multiple = size});
    if (hasTile)
      guesses.push_back({.tile = true, .multiple = size});
  }
  for (const Assumed &guess : guesses) {
    options.given = blockUnder(guess, first.buffer);
    // Code that provides for a last warp that is not whole is not to be ruled out.
    auto deniesGuess = [&](const Event *event) {
      return guess.multiple > 1 && with.holdsAt(*event, terms.truth(false), options.given);
    };
    if (with.collisions(one, other, pairings, options) ||
        llvm::any_of(ArrayRef{&first, &second}, deniesGuess))
      continue;
    assumed.tile |= guess.tile;
    assumed.multiple = std::max(assumed.multiple, guess.multiple);
    return 0;
  }
  return pairings;
}

unsigned RaceChecker::refine(const Event &first, const Event &second, unsigned pairings) {
  Assumed assumed;
  pairings = refine(prover, first, second, pairings, {}, assumed);
  reportAssumed(assumed, first);
  return pairings;
}

void RaceChecker::reportAssumed(const Assumed &assumed, const Event &event) {
  auto saysAsMuch = [&](const Finding &said) { return said.blockMultiple >= assumed.multiple; };
  if (assumed.multiple > 1 && llvm::none_of(result.findings, saysAsMuch))
    report(FindingKind::ImpliedBlock, Diag::ImpliedBlock, subjectOf(event)).blockMultiple =
        assumed.multiple;
  if (!assumed.tile)
    return;
  const Triple &tile = tiles().of(event.buffer);
  bool isTighter = false;
  for (auto [limit, extent] : llvm::zip(result.assumedBlock, tile)) {
    if (extent && (!limit || extent < limit)) {
      limit = extent;
      isTighter = true;
    }
  }
  if (isTighter)
    report(FindingKind::ImpliedBlock, Diag::ImpliedBlock, subjectOf(event)).blockLimit = tile;
}

/// A second block would repeat every access, which matters unless it only stores the same again.
void RaceChecker::checkSingleBlock() {
  std::optional<unsigned> axis = model.launch.assumedAxis;
  if ((!model.launch.assumesSingleBlock && !axis) || errors)
    return;
  std::vector<bool> isRead(model.buffers.size());
  for (const Event &event : model.events)
    isRead[event.buffer] = isRead[event.buffer] || event.kind != AccessKind::Write;
  for (const Event &event : model.events) {
    const Buffer &buffer = model.buffers[event.buffer];
    if (!event.writes() || event.isAtomic() ||
        (event.update && collisions.contains(*event.update)) || !isRead[event.buffer] ||
        event.kind == AccessKind::Opaque || buffer.space == Space::Threadgroup)
      continue;
    report(FindingKind::SingleBlock, Diag::SingleBlock, subjectOf(event)).assumedAxis = axis;
    result.assumesSingleBlock |= !axis;
    return;
  }
}

/// Only names say that a buffer is a flattened table, so a verdict that needs it to be one says so.
void RaceChecker::checkRows(const Events &events) {
  std::deque<Event> overlapping;
  Events plain, atomic, plainWriters, atomicWriters;
  for (const Event *event : events) {
    if (!event->footprint.flattened || statusOf(*event) != Status::Open)
      continue;
    Event &copy = overlapping.emplace_back(*event);
    Footprint &footprint = copy.footprint;
    Term start = terms.function("row", std::exchange(footprint.rows, {}));
    footprint.offset =
        terms.add(footprint.offset, terms.mul(start, model.elementSizes[copy.buffer]));
    bool isAtomic = event->isAtomic() || isPromoted(*event);
    (isAtomic ? atomic : plain).push_back(&copy);
    if (event->writes())
      (isAtomic ? atomicWriters : plainWriters).push_back(&copy);
  }
  const Event *found = nullptr;
  auto settled = [&](const Event &) { return found != nullptr; };
  auto note = [&](const Event &writer, const Event &other, unsigned pairings) {
    if (prover.collisions(writer, other, pairings, {true, storesValues(writer, other)}))
      found = &writer;
  };
  findCollidingPairs(prover, terms, plainWriters, plain, settled, note);
  findCollidingPairs(prover, terms, plainWriters, atomic, settled, note);
  findCollidingPairs(prover, terms, atomicWriters, plain, settled, note);
  if (found && !isAllowedAt(*found, Diag::AssumedRows))
    report(FindingKind::AssumedRows, Diag::AssumedRows, subjectOf(*found));
}

void RaceChecker::reportGaps() {
  std::vector<Gap> gaps = model.gaps;
  auto unknown = llvm::find_if(
      model.events, [&](const Event &event) { return model.buffers[event.buffer].unknown; });
  if (unknown != model.events.end() && llvm::any_of(model.events, std::mem_fn(&Event::writes)))
    gaps.push_back({unknown->op, unknown->path, GapKind::UnknownPointer});
  if (prover.isExhausted() || model.isCutShort)
    gaps.push_back({model.kernel, 0, GapKind::Budget});
  for (const Gap &gap : gaps)
    if (Point point{gap.op, gap.path}; !isAllowedAt(point, Diag::NotAnalysed))
      report(FindingKind::Gap, Diag::NotAnalysed, subjectAt(point)).gap = gap.kind;
}
