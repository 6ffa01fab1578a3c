// The treatment of each pair of accesses that may collide.

#include "Analysis/Prover/Ceilings.h"
#include "Harmless.h"
#include "RaceChecker.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace kerf;
using namespace kerf::races;

/// More errors than this in one kernel are mostly echoes of the first ones.
static constexpr unsigned maxErrors = 8;

RaceChecker::RaceChecker(Model &model, PromoteMode mode, KernelRaces &result)
    : model(model), terms(model.terms), mode(mode), result(result), prover(model),
      sideProver(model), witnesses(model), statuses(model.events.size(), Status::Open) {}

void RaceChecker::run(Precedents &precedents) {
  recogniseIdioms(model);
  findCeilings(model, sideProver);
  std::vector<Events> byBuffer(model.buffers.size());
  for (const Event &event : model.events)
    if (event.kind != AccessKind::Opaque)
      byBuffer[event.buffer].push_back(&event);

  checkBarriers();
  checkGridBarriers();
  checkAlignment();
  for (const Events &events : byBuffer)
    findLostUpdates(events);
  findTornPayloads();
  for (const Events &events : byBuffer) {
    findRacesOnce(events, precedents);
    findMixedUpdates(events);
    findAtomicResets(events);
    findNarrowScopes(events);
  }
  concludeUpdates();
  concludeLayouts();
  checkSingleBlock();
  for (const Events &events : byBuffer)
    checkRows(events);
  reportGaps();
}

bool RaceChecker::isAllowedAt(const Point &point, Diag diag) const {
  return isAllowed(point.op, diag) ||
         llvm::any_of(model.paths[point.path], [&](CallOp call) { return isAllowed(call, diag); });
}

bool RaceChecker::isPromoted(const Event &event) const {
  auto found = event.update ? collisions.find(*event.update) : collisions.end();
  return found != collisions.end() && !found->second.isUnlikely &&
         !isAllowedAt(*found->second.own, Diag::LostUpdate) &&
         (promotesUnproven() || (mode == PromoteMode::Proven && found->second.witness));
}

/// Those that an atomic can stand for, or cannot, and that write, or do not.
static SmallVector<const Event *> select(ArrayRef<const Event *> events, bool atomic, bool writes) {
  return llvm::filter_to_vector(events, [&](const Event *event) {
    return (event->update || event->isAtomic()) == atomic && event->writes() == writes;
  });
}

bool races::storesValues(const Event &first, const Event &second) {
  if (first.rewritesVector)
    return true;
  return llvm::all_of(ArrayRef{&first, &second}, [](const Event *event) {
    return !event->update && event->value &&
           (event->kind == AccessKind::Write || event->kind == AccessKind::AtomicWrite);
  });
}

void RaceChecker::findPairs(Prover &with, const Events &events, Pairs kind, Settled settled,
                            PairVisitor visit, KnownApart known) {
  Events writers = select(events, /*atomic=*/false, /*writes=*/true);
  Events readers = select(events, /*atomic=*/false, /*writes=*/false);
  Events updates = select(events, /*atomic=*/true, /*writes=*/true);
  Events others = select(events, /*atomic=*/true, /*writes=*/false);
  auto search = [&](Group left, Group right) {
    findCollidingPairs(with, terms, left, right, settled, visit, known);
  };
  if (kind == Pairs::Updates) {
    search(updates, updates);
    return search(updates, others);
  }
  search(writers, updates);
  search(updates, readers);
  search(writers, readers);
  search(writers, writers);
  search(writers, others);
}

void RaceChecker::findConflicts(const Events &events, Pairs kind, Settled settled) {
  auto visit = [&](const Event &first, const Event &second, unsigned pairings) {
    if (kind == Pairs::Updates)
      noteLostUpdate(first, second, pairings, events);
    else
      checkPair(first, second, pairings, events);
  };
  findPairs(prover, events, kind, settled, visit,
            [&](Group left, Group right) { return shareLayout(left, right, kind); });
}

/// In `if (accumulate) c[i] += x; else c[i] = x;` the store shows that each thread has its own `i`.
static bool isStoredOtherwise(Terms &terms, const Event &update, ArrayRef<const Event *> events) {
  return llvm::any_of(events, [&](const Event *store) {
    return store->kind == AccessKind::Write && !store->update && !store->rewritesVector &&
           store->value && store->value->has(Varying) &&
           store->footprint.offset == update.footprint.offset &&
           store->footprint.rows == update.footprint.rows &&
           terms
               .all(
                   {fixedConditionsOf(terms, store->guard), fixedConditionsOf(terms, update.guard)})
               ->equals(0);
  });
}

/// Whether the thread has plainly stored to its own stretch of the buffer since the last barrier,
/// as in `q[j] = 0` before `q[j / 8] |= bit`. If stretches overlapped, no atomic would mend that.
static bool followsOwnStretch(Terms &terms, const Event &update, ArrayRef<const Event *> events) {
  auto isShared = [&](Term condition) {
    return update.isGuardedBy(condition) || (condition->rounds && !condition->has(OnData));
  };
  return llvm::any_of(events, [&](const Event *store) {
    return store->isPlainStore() && !store->rewritesVector && store->order < update.order &&
           store->phase.block == update.phase.block && store->phase.warp == update.phase.warp &&
           llvm::all_of(conjunctsOf(store->guard), isShared) &&
           store->footprint.offset->has(PerThread) &&
           store->footprint.rows == update.footprint.rows &&
           !terms.sub(update.footprint.offset, store->footprint.offset)->has(Varying);
  });
}

/// Whether one call of a library's function with a barrier, such as a sort by the whole block,
/// makes both accesses to its shared memory.
bool RaceChecker::areInOneCollective(const Event &first, const Event &second) const {
  if (model.buffers[first.buffer].space != Space::Threadgroup)
    return false;
  auto callsInAuthorsText = [&](const Point &point) {
    return ArrayRef(model.paths[point.path]).take_while([](CallOp call) {
      return !call->getParentOfType<FuncOp>().getLibrary();
    });
  };
  ArrayRef<CallOp> calls = callsInAuthorsText(first);
  auto isWithin = [&](const Point &point) {
    return point.op->getParentOfType<FuncOp>().getLibrary() && callsInAuthorsText(point) == calls;
  };
  return isWithin(first) && isWithin(second) &&
         llvm::any_of(model.synchronisations, [&](const Synchronisation &barrier) {
           return barrier.isBlockBarrier && isWithin(barrier);
         });
}

void RaceChecker::noteLostUpdate(const Event &first, const Event &second, unsigned pairings,
                                 const Events &events) {
  if ((!first.update && !second.update) || !(pairings = refine(first, second, pairings)))
    return;
  // What collides with an update of what the thread has just stored collides with that store, which
  // no atomic mends. It is judged there.
  bool followsStore = llvm::any_of(ArrayRef{&first, &second}, [&](const Event *event) {
    const Event *store = event->update ? ownStoreBefore(model, *event) : nullptr;
    return store && !isAllowedAt(*store, Diag::DataRace);
  });
  Layout layout = followsStore ? Layout::None : findLayout(first, second, events, Pairs::Updates);
  if (layout == Layout::Found)
    return;
  std::optional<Witness> witness =
      witnesses.findRace(first, second, {pairings, first.rewritesVector});
  if (!witness && followsStore && mode != PromoteMode::Possible)
    return;
  // A library deals out its own scratch memory, and no atomic could be written there.
  if (!witness && areInOneCollective(first, second)) {
    if (statusOf(first) == Status::Open && !isAllowedAt(first, Diag::PossibleRace))
      report(FindingKind::Conflict, Diag::PossibleRace, subjectOf(first), subjectOf(second));
    statusOf(first) = std::max(statusOf(first), Status::Possible);
    return;
  }
  bool isUnlikely =
      mode == PromoteMode::Auto && !witness &&
      (layout == Layout::Unstated ||
       (isStoredOtherwise(terms, first, events) && isStoredOtherwise(terms, second, events)) ||
       (followsOwnStretch(terms, first, events) && followsOwnStretch(terms, second, events)) ||
       keepToOwnRows(first, second, pairings) || witnesses.keepApart(first, second, pairings));
  for (auto [own, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    if (own->update && !collisions[*own->update].witness &&
        (!isUnlikely || !collisions[*own->update].own))
      collisions[*own->update] = {own, other, witness, isUnlikely};
    if (witness)
      std::swap(witness->first, witness->second);
  }
}

/// An update must become atomic if it collides with an update or an atomic.
void RaceChecker::findLostUpdates(const Events &events) {
  if (llvm::none_of(events, [](const Event *event) { return event->update; }))
    return;
  auto settled = [&](const Event &event) {
    auto found = event.update ? collisions.find(*event.update) : collisions.end();
    return !event.update ||
           (found != collisions.end() && !found->second.isUnlikely &&
            (found->second.witness || promotesUnproven() || event.addressHas(OnData | Vague)));
  };
  findConflicts(events, Pairs::Updates, settled);
}

/// What is left is a race that involves a plain access.
void RaceChecker::findRaces(const Events &events) {
  auto settled = [&](const Event &event) {
    return errors >= maxErrors || statusOf(event) == Status::Reported ||
           (statusOf(event) == Status::Possible &&
            (event.addressHas(OnData | Vague) || witnesses.isExhausted()));
  };
  findConflicts(events, Pairs::Plain, settled);
}

const Event &RaceChecker::asUsed(const Event &event) {
  if (event.kind != AccessKind::Read || event.update)
    return event; // NOLINT(bugprone-return-const-ref-from-parameter): events are the model's
  auto [entry, isNew] = usedReads.try_emplace(&event, event);
  if (isNew)
    entry->second.guard = terms.all({event.guard, conditionOfUse(model, event)});
  return entry->second;
}

/// `first` writes.
void RaceChecker::checkPair(const Event &first, const Event &second, unsigned pairings,
                            const Events &events) {
  ++pairsChecked;
  auto conclude = [&](Status status) {
    for (const Event *event : {&first, &second})
      statusOf(*event) = std::max(statusOf(*event), status);
  };
  if (isAllowedAt(first, Diag::DataRace) || isAllowedAt(second, Diag::DataRace) ||
      !(pairings = refine(first, asUsed(second), pairings)))
    return;
  // A thread that reads back what it has stored finds the same if another stores that value again.
  const Event *own =
      second.kind == AccessKind::Read && !second.update ? ownStoreBefore(model, second) : nullptr;
  if (own && storesValues(first, *own) && !refine(first, *own, pairings))
    return;
  if (racyOps.contains(first.op))
    return conclude(Status::Reported);
  if (findLayout(first, second, events, Pairs::Plain) == Layout::Found)
    return;
  WitnessQuery query{
      .pairings = pairings, .unequalValues = storesValues(first, second), .forError = true};
  if (auto witness = witnesses.findRace(first, asUsed(second), query)) {
    report(FindingKind::Conflict, Diag::DataRace, subjectOf(first), subjectOf(second), witness,
           remedyFor(first, second, *witness));
    return conclude(Status::Reported);
  }
  if (Status status = checkSlots(first, second, pairings); status != Status::Open)
    return conclude(status);
  bool promoted = isPromoted(first) || isPromoted(second);
  if ((statusOf(first) == Status::Open || promoted) && !isAllowedAt(first, Diag::PossibleRace) &&
      !isAllowedAt(second, Diag::PossibleRace)) {
    Finding &finding =
        report(FindingKind::Conflict, Diag::PossibleRace, subjectOf(first), subjectOf(second));
    finding.distinctArray = arrayToStateDistinct(first, second);
    if (promoted) {
      finding.severity = Severity::Warning;
      finding.remedy = Remedy::OrderWithUpdate;
    }
  }
  conclude(Status::Possible);
}

RaceChecker::Events RaceChecker::membersOf(unsigned update) const {
  return llvm::filter_to_vector(llvm::make_pointer_range(std::as_const(model.events)),
                                [&](const Event *event) { return event->update == update; });
}

void RaceChecker::promote(unsigned update, const Events &members, Finding finding) {
  const UpdateUse &use = model.updates[update];
  Space space = finding.first.buffer.space;
  Promotion promotion{.store = use.update->store,
                      .path = model.paths[use.path],
                      .proven = finding.witness.has_value(),
                      .dependsOnData = finding.first.address == AddressKind::Data,
                      .space = space,
                      .finding = std::move(finding)};
  for (const Event *member : members) {
    promotion.mayBePrivate |= member->mayBePrivate;
    if (model.buffers[member->buffer].space != space)
      promotion.space = Space::Generic;
  }
  result.promotions.push_back(std::move(promotion));
}

void RaceChecker::concludeUpdates() {
  auto policy = WarningPolicy::of(model.kernel->getParentOfType<ModuleOp>());
  bool racesAreErrors = mode != PromoteMode::None && !policy.demoted.contains(Diag::DataRace) &&
                        !policy.disabled.contains(Diag::DataRace);
  // An atomic is no repair for an update that takes part in a race, or stores what a racy read
  // finds.
  SmallVector<Term> racy;
  for (const Event &event : model.events)
    if (event.found && statusOf(event) == Status::Reported)
      racy.push_back(event.found);
  auto isInRace = [&](const Event *member) {
    return statusOf(*member) == Status::Reported ||
           llvm::any_of(racy, [&](Term found) { return model.mentions(member->value, found); });
  };
  for (const auto &[index, collision] : collisions) {
    Events members = membersOf(index);
    if (llvm::any_of(members, [&](const Event *e) { return isAllowedAt(*e, Diag::LostUpdate); }))
      continue;
    if (racesAreErrors && llvm::any_of(members, isInRace))
      continue;
    Finding finding{FindingKind::LostUpdate,
                    collision.witness ? Diag::LostUpdate : Diag::PossibleRace,
                    model.kernel,
                    subjectOf(*collision.own),
                    subjectOf(*collision.other),
                    collision.witness,
                    Remedy::UseAtomic};
    if (!collision.witness)
      finding.distinctArray = arrayToStateDistinct(*collision.own, *collision.other);
    if (!isPromoted(*collision.own) && !collision.isUnlikely) {
      if (collision.witness)
        finding.severity = Severity::Error;
      if (collision.witness || !isAllowedAt(*collision.own, Diag::PossibleRace))
        result.findings.push_back(std::move(finding));
      continue;
    }
    promote(index, members, std::move(finding));
    result.promotions.back().isUnlikely = collision.isUnlikely;
  }
}
