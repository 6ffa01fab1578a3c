// Accesses that mean more together than apart: the idioms around atomics that are harmless, and the
// pairs of steps that stay wrong when each step is made atomic.

#include "RaceChecker.h"
#include "kerf/Dialect/Program.h"
#include "llvm/ADT/SetVector.h"

using namespace kerf;
using namespace kerf::races;

/// How many accesses before or after one are searched for related ones.
static constexpr size_t window = 48;

static ArrayRef<Event> around(const Model &model, const Event &event) {
  size_t index = &event - model.events.data(), first = index - std::min(index, window);
  return ArrayRef(model.events).drop_front(first).take_front(index - first + window);
}

static bool sameAddress(const Event &left, const Event &right) {
  return left.buffer == right.buffer && left.footprint.offset == right.footprint.offset &&
         left.footprint.rows == right.footprint.rows;
}

static bool isExtremum(std::optional<AtomicKind> kind) {
  return kind >= AtomicKind::Min && kind <= AtomicKind::StoreIfGreater;
}

static bool isCompareExchange(const Event &event) {
  return event.kind == AccessKind::AtomicModify && !event.atomic;
}

/// Whether `read` only seeds a compare-exchange, or lets the thread skip one or an atomic extremum.
static bool servesAtomic(const Model &model, const Event &read) {
  bool serves = false;
  for (const Event &event : around(model, read)) {
    if (event.order <= read.order || !event.writes())
      continue;
    if (sameAddress(read, event) && (isCompareExchange(event) || isExtremum(event.atomic)))
      serves |= model.mentions(event.guard, read.found) ||
                (isCompareExchange(event) && model.mentions(event.value, read.found));
    else if (!serves && event.value && model.mentions(event.value, read.found))
      return false;
  }
  return serves;
}

/// Takes back the rounding of an address down to its word.
static void narrow(Terms &terms, Footprint &footprint) {
  for (auto [part, weight] : Polynomial(footprint.offset).parts) {
    if (!part->is(Kind::Mod) || weight >= 0 ||
        !part->arguments[1]->equals(footprint.size / -weight))
      continue;
    bool ofAddress = false;
    visitTerms(part, [&](Term inner) { return !(ofAddress |= inner->is(Kind::Base)); });
    if (ofAddress) {
      footprint.offset = terms.sub(footprint.offset, terms.mul(part, weight));
      footprint.size = 1;
      return;
    }
  }
}

/// Whether a plain store puts something made of what `update` found where `read` has read.
static bool storesBack(const Model &model, const Event &read, unsigned update) {
  auto usesOld = [&](const Event &store) {
    return llvm::any_of(around(model, store), [&](const Event &old) {
      return old.update == update && old.found && model.mentions(store.value, old.found);
    });
  };
  return llvm::any_of(around(model, read), [&](const Event &store) {
    return store.kind == AccessKind::Write && !store.update && store.value &&
           store.order > read.order && sameAddress(store, read) && usesOld(store);
  });
}

/// In a swap or a butterfly, what one update stores comes from the old value of another element.
/// Atomics would not keep the halves together, so their accesses are plain ones.
static void dissolveSwaps(Model &model) {
  std::vector<bool> isSwap(model.updates.size());
  for (const Event &store : model.events) {
    if (!store.update || !store.writes() || !store.value || !store.value->has(OnSignal))
      continue;
    bool exchanges = model.updates[*store.update].update->kind == AtomicKind::Exchange;
    for (const Event &read : around(model, store)) {
      if (read.kind != AccessKind::Read || read.buffer != store.buffer || !read.found ||
          read.update == store.update || read.order > store.order || sameAddress(read, store) ||
          !model.mentions(store.value, read.found) ||
          (!read.update && !exchanges && !storesBack(model, read, *store.update)))
        continue;
      isSwap[*store.update] = true;
      if (read.update)
        isSwap[*read.update] = true;
    }
  }
  for (Event &event : model.events)
    if (event.update && isSwap[*event.update])
      event.update.reset();
}

void races::recogniseIdioms(Model &model) {
  dissolveSwaps(model);
  std::vector<bool> hasAtomics(model.buffers.size());
  for (const Event &event : model.events)
    hasAtomics[event.buffer] = hasAtomics[event.buffer] || event.isAtomic();
  for (Event &event : model.events)
    if (hasAtomics[event.buffer] && event.kind == AccessKind::Read && !event.update &&
        event.found && servesAtomic(model, event))
      event.kind = AccessKind::AtomicRead;
  for (Event &event : model.events)
    if (event.isAtomic())
      narrow(model.terms, event.footprint);
}

/// The write by which threads compete for the minimum or maximum that `source` reads, if
/// `condition` says who won.
const Event *RaceChecker::extremumUpdateOf(const Event &source, const Event &store,
                                           Term condition) {
  for (const Event &write : around(model, source)) {
    if (!write.writes() || &write == &store || write.rewritesVector ||
        !sameAddress(write, source) || sameAddress(write, store) || write.direction)
      continue;
    bool isLoop = isCompareExchange(write) && !write.loops.empty() && !write.value->isFixed();
    if (isLoop)
      return &write;
    if (!write.value || !write.value->has(Varying))
      continue;
    if (isExtremum(write.atomic) ||
        (write.update && isExtremum(model.updates[*write.update].update->kind)))
      return &write;
    // `if (value > *best) *best = value;`
    bool storesCompared = llvm::all_of(Polynomial(write.value).parts, [&](auto part) {
      bool isCompared = false;
      // The `i` of `x[i] > *best` is not what is compared.
      model.visitDeeply(condition, [&](Term term) {
        isCompared |= term == part.first;
        return !isCompared && !term->isIndex() && !term->is(Kind::Load) && !term->is(Kind::Image);
      });
      return part.first != source.found && isCompared;
    });
    if (write.kind != AccessKind::Modify && write.kind != AccessKind::AtomicModify &&
        storesCompared && write.isGuardedBy(condition))
      return &write;
  }
  return nullptr;
}

/// Two threads that make `event` at one address if the data in it is the same for both.
std::optional<Witness> RaceChecker::witnessWithEqualKeys(const Event &event, unsigned pairings) {
  Event keyed = event;
  Substitution keys;
  visitTerms(event.footprint.offset, [&](Term term) {
    if (term->ownTraits & OnData)
      keys[term] = terms.constant(0);
    return !keys.contains(term);
  });
  keyed.footprint.offset = terms.substitute(event.footprint.offset, keys);
  // A finder knows an event by its order, so this one needs a finder of its own.
  std::optional<Witness> witness =
      WitnessFinder(model).findRace(keyed, keyed, {.pairings = pairings, .assumeAllData = true});
  if (witness)
    witness->assumesData = true;
  return witness;
}

/// A thread's own value, stored to a common place because it won a minimum or maximum.
void RaceChecker::findTornPayloads() {
  for (const Event &store : model.events) {
    bool overwrites = (store.kind == AccessKind::Write && !store.update) ||
                      store.atomic == AtomicKind::Store || store.atomic == AtomicKind::Exchange;
    if (!overwrites || store.rewritesVector || store.afterWait || !store.guard->has(OnSignal) ||
        !store.value->has(Varying) || racyOps.contains(store.op) ||
        isAllowedAt(store, Diag::DataRace))
      continue;
    const Event *extremum = nullptr;
    for (Term condition : conjunctsOf(store.guard)) {
      if (!condition->has(OnSignal) || condition->is(Kind::Zero) || condition->is(Kind::NonZero))
        continue;
      for (const Event &source : around(model, store))
        if (!extremum && source.order < store.order && source.found &&
            source.found->has(OnSignal) && !sameAddress(source, store) &&
            model.mentions(condition, source.found) &&
            !model.mentions(store.footprint.offset, source.found))
          extremum = extremumUpdateOf(source, store, condition);
    }
    if (!extremum || isAllowedAt(*extremum, Diag::DataRace) ||
        !prover.collisions(*extremum, *extremum))
      continue;
    unsigned pairings = prover.collisions(store, store, AnyBlock, {true, true});
    std::optional<Witness> witness =
        pairings ? witnesses.findRace(store, store, {pairings, true, true}) : std::nullopt;
    // Where one key picks both places, any two threads with equal keys are a witness.
    auto keysOf = [](const Event &event) {
      llvm::SmallSetVector<Term, 2> keys;
      visitTerms(event.footprint.offset, [&](Term term) {
        bool isKey = term->ownTraits & OnData;
        if (isKey)
          keys.insert(term);
        return !isKey;
      });
      return keys;
    };
    bool shareKey =
        store.addressHas(OnData) && !store.addressHas(Vague) && keysOf(store) == keysOf(*extremum);
    if (!witness && !(pairings && shareKey))
      continue;
    if (!witness)
      witness = witnessWithEqualKeys(store, pairings);
    Finding &finding =
        report(FindingKind::TornPayload, witness ? Diag::DataRace : Diag::PossibleRace,
               subjectOf(store), subjectOf(*extremum), witness, Remedy::PackPayload);
    if (!witness)
      finding.severity = Severity::Warning;
    racyOps.insert(store.op);
    racyOps.insert(extremum->op);
  }
}

/// `*p *= a; *p += x;` gives what no order of the threads could, even if each step is atomic.
void RaceChecker::findMixedUpdates(const Events &events) {
  auto kindOf = [&](const Event &event) {
    return event.update ? model.updates[*event.update].update->kind : event.atomic;
  };
  auto adds = [&](const Event &event) {
    return kindOf(event) == AtomicKind::Add || kindOf(event) == AtomicKind::Sub;
  };
  for (const Event *scaling : events) {
    if (!scaling->writes() || kindOf(*scaling) < AtomicKind::Mul ||
        kindOf(*scaling) > AtomicKind::Shr)
      continue;
    for (const Event &adding : around(model, *scaling)) {
      if (!adding.writes() || !adds(adding) || !sameAddress(adding, *scaling) ||
          adding.phase.block != scaling->phase.block || adding.loops != scaling->loops ||
          racyOps.contains(scaling->op) || !(isPromoted(adding) || isPromoted(*scaling)) ||
          isAllowedAt(adding, Diag::DataRace) || isAllowedAt(*scaling, Diag::DataRace) ||
          prover.isContradiction(terms.all({adding.guard, scaling->guard})))
        continue;
      const Collision &collision = collisions[*(isPromoted(adding) ? adding : *scaling).update];
      Finding &finding =
          report(FindingKind::MixedUpdates, collision.witness ? Diag::DataRace : Diag::PossibleRace,
                 subjectOf(*scaling), subjectOf(adding), collision.witness, Remedy::OneAssignment);
      racyOps.insert(scaling->op);
      if (collision.witness)
        statusOf(*scaling) = statusOf(adding) = Status::Reported;
      else
        finding.severity = Severity::Warning;
    }
  }
}

/// An atomic store and an atomic update are no data race. But a total that is cleared in the launch
/// that adds to it is seldom meant, so it gets a warning.
void RaceChecker::findAtomicResets(const Events &events) {
  Events resets, updates;
  for (const Event *event : events) {
    if (event->atomic == AtomicKind::Store && !event->update && event->value->isFixed())
      resets.push_back(event);
    else if (event->atomic >= AtomicKind::Add || (event->writes() && isPromoted(*event)))
      updates.push_back(event);
  }
  auto settled = [&](const Event &event) {
    return event.atomic != AtomicKind::Store || event.addressHas(OnData | Vague) ||
           event.guard->has(OnSignal) || statusOf(event) != Status::Open;
  };
  auto check = [&](const Event &reset, const Event &update, unsigned pairings) {
    if (isAllowedAt(reset, Diag::PossibleRace) || isAllowedAt(reset, Diag::DataRace))
      return;
    if (std::optional<Witness> witness = witnesses.findRace(reset, update, {pairings})) {
      Remedy remedy =
          witness->sameBlock() ? remedyFor(reset, update, *witness) : Remedy::SetBeforeLaunch;
      report(FindingKind::AtomicReset, Diag::PossibleRace, subjectOf(reset), subjectOf(update),
             witness, remedy)
          .severity = Severity::Warning;
      statusOf(reset) = Status::Possible;
    }
  };
  findCollidingPairs(prover, terms, resets, updates, settled, check);
}

/// To another block, an atomic of block scope is a plain access. MSL has no such scope, so a
/// translation widens it.
void RaceChecker::findNarrowScopes(const Events &events) {
  Events narrow, atomic;
  for (const Event *event : events) {
    if (event->hasBlockScope && targetOf(model.kernel).isCUDA())
      narrow.push_back(event);
    if (event->isAtomic() || event->update)
      atomic.push_back(event);
  }
  llvm::DenseSet<Operation *> reported;
  auto settled = [&](const Event &event) {
    return !event.hasBlockScope || reported.contains(event.op);
  };
  auto check = [&](const Event &own, const Event &other, unsigned pairings) {
    if ((!own.writes() && !other.writes()) || reported.contains(own.op) ||
        isAllowedAt(own, Diag::DataRace) || isAllowedAt(other, Diag::DataRace) ||
        !(pairings & OtherBlock) || !refine(own, other, OtherBlock))
      return;
    std::optional<Witness> witness = witnesses.findRace(own, other, {OtherBlock});
    if (!witness && isAllowedAt(own, Diag::PossibleRace))
      return;
    reported.insert(own.op);
    Finding &finding =
        report(FindingKind::NarrowScope, witness ? Diag::DataRace : Diag::PossibleRace,
               subjectOf(own), subjectOf(other), witness, Remedy::WidenScope);
    if (!witness)
      finding.severity = Severity::Warning;
  };
  findCollidingPairs(prover, terms, narrow, atomic, settled, check);
}
