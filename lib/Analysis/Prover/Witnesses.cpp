#include "Witnesses.h"
#include "Choices.h"
#include "kerf/Dialect/Builtins.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/InterleavedRange.h"

#define DEBUG_TYPE "kerf-witness"

using namespace kerf;
using namespace kerf::races;

/// The budget of a kernel, and what each access adds, in terms evaluated and visits compared.
static constexpr int64_t baseSteps = 3'000'000, stepsPerEvent = 4000;
/// How many rounds of each loop are tried, by the number of loops around the access.
static constexpr int64_t roundsByDepth[] = {1, 34, 8, 4, 3, 2};
/// Where a parameter or data bounds a loop, more rounds might be more than any caller asks for.
static constexpr int64_t roundsOfOpenLoop = 2;
/// In a probe. A constant stride with room for more rounds than this is that of a list's rows.
static constexpr int64_t roundsOfList = 4;
static constexpr size_t maxKeptTraces = 64;

WitnessFinder::WitnessFinder(Model &model)
    : model(model),
      stepsLeft(baseSteps + stepsPerEvent * static_cast<int64_t>(model.events.size())),
      stepsForChoices(stepsLeft / 2), stepsForProbes(stepsLeft) {}

Scenarios &WitnessFinder::scenarios() { return generator ? *generator : generator.emplace(model); }

int64_t WitnessFinder::warpOf(const ThreadId &id, const Scenario &scenario) const {
  const Triple &thread = id.thread, &block = scenario.block;
  return ((thread[2] * block[1] + thread[1]) * block[0] + thread[0]) / model.warpSize;
}

Witness WitnessFinder::witnessOf(ThreadState first, ThreadState second, const Scenario &scenario,
                                 ArrayRef<Term> mentioned) const {
  bool sameWarp =
      first.block == second.block && warpOf(first, scenario) == warpOf(second, scenario);
  return {.first = std::move(first),
          .second = std::move(second),
          .grid = scenario.grid,
          .block = scenario.block,
          .parameters = generator->parametersOf(scenario, mentioned),
          .sameWarp = sameWarp};
}

WitnessFinder::Influences WitnessFinder::influencesOn(Term term) {
  auto [entry, isNew] = influences.try_emplace(term);
  Influences &found = entry->second;
  if (isNew)
    visitSources(model, term, [&](Term part) {
      const BuiltinCall *call = callOf(model, part);
      found.signal |= part->has(OnSignal);
      found.memory |= part->is(Kind::Load) || part->is(Kind::Image);
      found.exchange |= call && BuiltinOp(call->op).getBuiltin().involvesWarp();
      return part->has(OnData | Vague);
    });
  return found;
}

void WitnessFinder::forEachRound(Evaluator &evaluate, const Point &point, uint32_t relevant,
                                 int64_t limit, llvm::function_ref<void()> visit, unsigned depth) {
  if (depth == point.loops.size())
    return visit();
  const Loop &loop = model.loops[point.loops[depth]];
  if (!loop.stay || evaluate(loop.entry).is(0))
    return;
  int64_t count = relevant >> depth & 1 ? limit : 1;
  bool isProbe = evaluate.scenario.isProbe;
  if (loop.stay->has(OnParameter | OnData) && !isProbe)
    count = std::min(count, roundsOfOpenLoop);
  else if (loop.stay->has(OnData))
    count = std::min(count, roundsOfList);
  for (int64_t round = 0; round < count && --stepsLeft > 0; ++round) {
    evaluate.rounds[depth] = round;
    forEachRound(evaluate, point, relevant, limit, visit, depth + 1);
    Sample stays = evaluate(loop.stay);
    bool isDoubtful = stays.certainty == Certainty::Unsure ||
                      (!stays.isExact() && influencesOn(loop.stay).signal);
    if (stays.is(0) || (isDoubtful && !isProbe))
      return;
  }
}

int64_t WitnessFinder::roundsFor(const Point &point) {
  return roundsByDepth[std::min(point.loops.size(), std::size(roundsByDepth) - 1)];
}

const WitnessFinder::Trace &WitnessFinder::traceOf(const Event &event, unsigned index,
                                                   bool allThreads) {
  auto [entry, isNew] = traces.try_emplace({event.order, index, allThreads});
  Trace &trace = entry->second;
  if (!isNew)
    return trace;
  const Scenario &scenario = known[index];
  Evaluator evaluate(model, scenario, stepsLeft);
  SmallVector<Term> guard = conjunctsOf(event.guard);
  const Phase &phase = event.phase;
  uint32_t relevant = event.guard->rounds | event.footprint.offset->rounds | phase.block->rounds |
                      phase.warp->rounds | phase.grid->rounds;
  for (Term row : event.footprint.rows)
    relevant |= row->rounds;

  ThreadId id;
  auto record = [&] {
    Visit visit{{id}};
    for (Term condition : guard) {
      Sample holds = evaluate(condition);
      if (holds.is(0) || (holds.certainty == Certainty::Unsure && !scenario.isProbe))
        return;
      if (!holds.isExact()) {
        if (scenario.choices.contains(condition))
          return;
        visit.assumptions.push_back(holds.value);
        visit.assumesSignal |= influencesOn(condition).signal;
      }
    }
    llvm::sort(visit.assumptions);
    visit.assumptions.erase(llvm::unique(visit.assumptions), visit.assumptions.end());
    Sample offset = evaluate(event.footprint.offset);
    if (!offset.isExact() && scenario.isProbe)
      untraceable.insert(event.order);
    if (!offset.isExact() || offset.value < 0 || evaluate(event.facts).is(0))
      return;
    visit.offset = offset.value;
    for (Term row : event.footprint.rows) {
      Sample coordinate = evaluate(row);
      if (!coordinate.isExact() || coordinate.value < 0)
        return;
      visit.rows = mixHash(visit.rows, coordinate.value);
    }
    auto count = [&](Term sure, Term maybe) {
      return mixHash(evaluate(sure).value, evaluate(maybe).value);
    };
    visit.warpPhase = count(phase.warp, phase.maybeWarp);
    visit.gridPhase = count(phase.grid, phase.maybeGrid);
    visit.blockPhase = evaluate(phase.block).value;
    visit.anyPhase = evaluate(phase.anyMemory).value;
    visit.id.rounds.assign(evaluate.rounds.begin(), evaluate.rounds.begin() + event.loops.size());
    trace.push_back(std::move(visit));
  };
  std::vector<Triple> threads = positionsIn(scenario.block, allThreads);
  std::vector<Triple> blocks = blocksOf(scenario);
  trace.reserve(blocks.size() * threads.size());
  for (const Triple &block : blocks) {
    for (const Triple &thread : threads) {
      evaluate.setThread(id = {block, thread});
      if (!isExhausted())
        forEachRound(evaluate, event, relevant, allThreads ? roundsFor(event) : 2, record);
    }
  }
  return trace;
}

bool WitnessFinder::conflict(const Visit &one, const Visit &other, const Scenario &scenario,
                             Pairing pairing, const WitnessQuery &query) {
  if (one.id == other.id || (one.id.block == other.id.block) != (pairing == SameBlock))
    return false;
  if (pairing == SameBlock && one.warpPhase != other.warpPhase &&
      warpOf(one.id, scenario) == warpOf(other.id, scenario))
    return false;
  if (query.acrossRounds &&
      one.id.rounds[*query.acrossRounds] == other.id.rounds[*query.acrossRounds])
    return false;
  if (query.assumeAllData)
    return true;
  // After a fence, what one thread learns from another may well order the two, unless both
  // have learnt just the same.
  if (model.hasFences && (one.assumesSignal || other.assumesSignal) &&
      (pairing != SameBlock || one.assumptions != other.assumptions))
    return false;
  return llvm::includes(one.assumptions, other.assumptions) ||
         llvm::includes(other.assumptions, one.assumptions);
}

/// Whether the thread stores what it has just found there, as in `a[i] = a[i % 8]` for a small `i`,
/// or in `a[i] += 0`.
static bool changesNothing(Model &model, Evaluator &evaluate, const Event &store) {
  Term value = store.value;
  if (!value || store.isAtomic() || store.rewritesVector || !store.footprint.rows.empty())
    return false;
  auto isOld = [&](Term part) {
    if ((!part->is(Kind::Load) && !part->is(Kind::Image)) || part->value != store.buffer)
      return false;
    Term base = model.terms.atom(Kind::Base, store.buffer, {}, natural, HoldsAddress);
    Term own = model.terms.add(base, store.footprint.offset);
    return evaluate(model.terms.sub(part->arguments[0], own)).is(0);
  };
  if (store.kind != AccessKind::Modify) {
    const Event *read = model.eventAt(store.order - 1);
    return read && read->found == value && isOld(value);
  }
  if (isFunction(value, "add") || isFunction(value, "sub"))
    return isOld(value->arguments[0]) && evaluate(value->arguments[1]).is(0);
  return llvm::any_of(Polynomial(value).parts, [&](auto part) {
    return isOld(part.first) && evaluate(model.terms.sub(value, part.first)).is(0);
  });
}

/// Whether `store` takes its value from a function of the warp into which `read` has gone. A lane
/// cannot give a value that it has yet to read, so within a warp the read comes first.
static bool awaitsRead(const Model &model, const Event &store, const Event &read) {
  bool awaits = false;
  if (read.found && read.order < store.order && read.loops == store.loops)
    visitSources(model, store.value, [&](Term term) {
      const BuiltinCall *call = callOf(model, term);
      if (call && BuiltinOp(call->op).getBuiltin().involvesWarp())
        awaits |= llvm::any_of(call->operands,
                               [&](Term given) { return model.mentions(given, read.found); });
      return !awaits && term->has(OnData | Vague);
    });
  return awaits;
}

std::optional<std::pair<const WitnessFinder::Visit *, const WitnessFinder::Visit *>>
WitnessFinder::match(const Event &first, const Trace &left, const Event &second, const Trace &right,
                     const Scenario &scenario, Pairing pairing, const WitnessQuery &query) {
  constexpr int64_t maxComparisons = 200'000;
  int64_t granule = std::max<int64_t>({first.footprint.size, second.footprint.size, 1});
  auto forEachKey = [&](const Visit &visit, int64_t size, llvm::function_ref<void(int64_t)> use) {
    int64_t key = mixHash(visit.rows, visit.gridPhase);
    if (pairing == SameBlock)
      for (int64_t part :
           {visit.blockPhase, visit.id.block[0], visit.id.block[1], visit.id.block[2]})
        key = mixHash(key, part);
    for (int64_t at = visit.offset / granule; at <= (visit.offset + size - 1) / granule; ++at)
      use(mixHash(key, at) & INT64_MAX >> 1);
  };
  llvm::DenseMap<int64_t, SmallVector<const Visit *, 1>> buckets;
  for (const Visit &visit : right)
    forEachKey(visit, second.footprint.size, [&](int64_t key) { buckets[key].push_back(&visit); });
  stepsLeft -= static_cast<int64_t>(left.size() + right.size());

  Evaluator evaluate(model, scenario, stepsLeft);
  auto moveTo = [&](const Visit &visit) {
    evaluate.setThread(visit.id);
    llvm::copy(visit.id.rounds, evaluate.rounds.begin());
  };
  // What a thread stores; and what the first lane of its warp would, if lanes have exchanged it.
  llvm::DenseMap<const Visit *, std::pair<Sample, int64_t>> values[2];
  auto valueAt = [&](const Event &event, const Visit &visit) {
    auto [entry, isNew] = values[&event == &first].try_emplace(&visit);
    if (isNew) {
      moveTo(visit);
      Sample own = evaluate(event.value);
      bool isExchanged = !own.isExact() && influencesOn(event.value).exchange;
      entry->second = {own, isExchanged ? evaluate.atFirstLane(event.value).value : own.value};
    }
    return entry->second;
  };
  // However data is worked on, it is not always a constant that is stored elsewhere.
  auto overwrites = [&](const Event &constant, const Event &result) {
    return !constant.value->has(Varying | Vague) && !influencesOn(constant.value).memory &&
           influencesOn(result.value).memory;
  };
  auto storesDiffer = [&](const Visit &one, const Visit &other) {
    auto [mine, myWarps] = valueAt(first, one);
    auto [theirs, theirWarps] = valueAt(second, other);
    if (std::max(mine.certainty, theirs.certainty) == Certainty::Unsure)
      return overwrites(first, second) || overwrites(second, first);
    return mine.value != theirs.value && myWarps != theirWarps;
  };

  bool isHandedOver = query.forError && model.hasWarpOperations && awaitsRead(model, first, second);
  auto leavesReadAlone = [&](const Visit &one, const Visit &other) {
    if (!query.forError || second.kind != AccessKind::Read)
      return false;
    if (pairing == SameBlock && other.anyPhase < one.anyPhase)
      return true;
    if (pairing == SameBlock && isHandedOver && one.id.rounds == other.id.rounds &&
        warpOf(one.id, scenario) == warpOf(other.id, scenario))
      return true;
    moveTo(one);
    return changesNothing(model, evaluate, first);
  };
  std::optional<std::pair<const Visit *, const Visit *>> found;
  int64_t stop = std::max<int64_t>(stepsLeft - maxComparisons, 0);
  for (const Visit &one : left) {
    forEachKey(one, first.footprint.size, [&](int64_t key) {
      auto bucket = buckets.find(key);
      if (bucket == buckets.end())
        return;
      for (const Visit *other : bucket->second)
        if (!found && --stepsLeft > stop && one.offset < other->offset + second.footprint.size &&
            other->offset < one.offset + first.footprint.size &&
            conflict(one, *other, scenario, pairing, query) && !leavesReadAlone(one, *other) &&
            (!query.unequalValues || storesDiffer(one, *other)))
          found = {&one, other};
    });
    if (found || stepsLeft <= stop)
      break;
  }
  return found;
}

unsigned WitnessFinder::indexOf(const Scenario &scenario) {
  unsigned index = llvm::find(known, scenario) - known.begin();
  if (index == known.size())
    known.push_back(scenario);
  return index;
}

std::optional<Witness> WitnessFinder::findRaceIn(const Scenario &scenario, const Event &first,
                                                 const Event &second, WitnessQuery query) {
  unsigned index = indexOf(scenario);
  if (traces.size() > maxKeptTraces)
    traces.clear();
  // No barrier mends a race between blocks, so that is the one to show.
  for (Pairing pairing : {OtherBlock, SameBlock}) {
    for (bool allThreads : {false, true}) {
      if (!(query.pairings & pairing) || isExhausted())
        continue;
      const Trace &left = traceOf(first, index, allThreads);
      if (left.empty())
        continue;
      auto pair =
          match(first, left, second, traceOf(second, index, allThreads), scenario, pairing, query);
      LLVM_DEBUG(llvm::dbgs() << (pair ? "race" : "no race") << " on '"
                              << model.buffers[first.buffer].name
                              << (pairing == SameBlock ? "' within a block" : "' between blocks")
                              << ", from " << left.size() << " executions in grid "
                              << llvm::interleaved_array(scenario.grid) << ", block "
                              << llvm::interleaved_array(scenario.block) << "\n");
      if (!pair)
        continue;
      auto [one, other] = *pair;
      Witness witness =
          witnessOf(one->id, other->id, scenario,
                    {first.guard, second.guard, first.footprint.offset, second.footprint.offset});
      witness.acrossBarrier = one->anyPhase != other->anyPhase;
      witness.assumesData =
          !one->assumptions.empty() || !other->assumptions.empty() || !scenario.choices.empty();
      witness.offset = std::max(one->offset, other->offset);
      return witness;
    }
  }
  return std::nullopt;
}

std::optional<Witness> WitnessFinder::findRaceUnder(Variation vary, const Event &first,
                                                    const Event &second,
                                                    const WitnessQuery &query) {
  auto search = [&](const Scenario &ordinary) {
    std::optional<Scenario> scenario = vary(ordinary);
    return scenario ? findRaceIn(*scenario, first, second, query) : std::nullopt;
  };
  // A kernel that serves several shapes is often launched with only one of y and z in use.
  auto racesIn = [&](const Scenario &scenario) {
    std::optional<Witness> witness = search(scenario);
    auto needsAxis = [&](unsigned axis) {
      Scenario flat = scenario;
      flat.grid[axis] = 1;
      return !model.launch.grid[axis] &&
             witness->first.block[axis] != witness->second.block[axis] && !search(flat);
    };
    return witness && query.forError && needsAxis(1) && needsAxis(2) ? std::nullopt : witness;
  };
  for (int64_t size : scenarios().sizesToTry(false)) {
    Scenario usual = generator->make(size, conditionsOf(first, second));
    std::optional<Witness> witness = racesIn(usual);
    if (!witness)
      continue;
    // A bound within a block may be meant to stay small, so the race must not need it large.
    if (auto few = generator->withFewPerBlock(size, first, second); few && !racesIn(*few))
      continue;
    if (!query.forError)
      return witness;
    if (!llvm::all_of(generator->alternatives(size, first, second),
                      [&](const Scenario &other) { return racesIn(other).has_value(); }))
      continue;
    std::optional<Scenario> small = generator->withOneWarp(usual);
    witness->restsOnGuess = small && !racesIn(*small);
    return witness;
  }
  return std::nullopt;
}

/// In device memory, data may keep threads apart in many ways, but not from a store that clears
/// what others add to by key.
static bool clearsTotals(const Event &store, const Event &update) {
  return store.kind == AccessKind::Write && !store.update && store.value &&
         store.value->isConstant() && !store.guard->has(OnData) && update.addressHas(OnData) &&
         (update.direction || update.atomic == AtomicKind::Add ||
          update.kind == AccessKind::Modify);
}

/// Tries keys and ranks, parameters that lead a block to the two events, and a second round of each
/// loop that holds both and a barrier.
std::optional<Witness> WitnessFinder::findRaceByChoosing(const Event &first, const Event &second,
                                                         WitnessQuery query) {
  bool isShared = model.buffers[first.buffer].space == Space::Threadgroup;
  if (!isShared && !clearsTotals(first, second))
    return std::nullopt;
  bool hasBeenTried = !first.addressHas(OnData | Vague) && !second.addressHas(OnData | Vague);
  auto search = [&](const Loop *repeated) -> std::optional<Witness> {
    for (const Choices &choices : choicesFor(model, first, second, repeated)) {
      auto vary = [&](Scenario scenario) -> std::optional<Scenario> {
        scenario.choices = choices;
        if (!isShared)
          return scenario;
        if (repeated)
          generator->repeat(scenario, *repeated, *query.acrossRounds);
        return generator->reaching(std::move(scenario), first, second);
      };
      auto varyIfNew = [&](const Scenario &ordinary) {
        std::optional<Scenario> scenario = vary(ordinary);
        bool isSame = scenario && choices.empty() && scenario->parameters == ordinary.parameters;
        return isSame && hasBeenTried && !repeated ? std::nullopt : scenario;
      };
      if (std::optional<Witness> witness = findRaceUnder(varyIfNew, first, second, query))
        return witness;
    }
    return std::nullopt;
  };

  std::optional<Witness> witness = search(nullptr);
  for (auto [depth, index] : llvm::enumerate(first.loops)) {
    if (witness || !isShared || depth >= second.loops.size() || second.loops[depth] != index)
      break;
    const Loop &loop = model.loops[index];
    query.acrossRounds = depth;
    if (loop.hasBarrier && loop.stay && loop.stay->has(OnParameter | OnData))
      witness = search(&loop);
  }
  return witness;
}

std::optional<Witness> WitnessFinder::findRace(const Event &first, const Event &second,
                                               WitnessQuery query) {
  // What follows a wait may be under a lock, or may have been published with a fence.
  bool mayBeOrdered =
      model.hasFences ? first.afterWait || second.afterWait : first.afterWait && second.afterWait;
  // Volatile accesses in a thread that waits are the signal itself.
  mayBeOrdered |= first.isVolatile && second.isVolatile && (first.afterWait || second.afterWait);
  if (mayBeOrdered || model.hasJumps || (query.forError && model.buffers[first.buffer].unknown) ||
      first.footprint.rows.size() != second.footprint.rows.size() ||
      first.footprint.flattened != second.footprint.flattened)
    return std::nullopt;
  std::optional<Witness> witness;
  // An unsigned remainder is not modelled below 0, which counts as data but need not come about.
  auto mayBeExact = [&](const Event &event) {
    Influences found = influencesOn(event.footprint.offset);
    return !event.addressHas(OnData | Vague) ||
           (!event.addressHas(Vague) && event.footprint.rows.empty() && !found.memory &&
            !found.signal && !found.exchange);
  };
  if (mayBeExact(first) && mayBeExact(second))
    witness = findRaceUnder([](Scenario same) { return std::optional(std::move(same)); }, first,
                            second, query);
  if (witness || !query.forError || stepsForChoices <= 0)
    return witness;
  std::swap(stepsLeft, stepsForChoices);
  witness = findRaceByChoosing(first, second, query);
  std::swap(stepsLeft, stepsForChoices);
  return witness;
}

/// Whether blocks that are further apart than a scenario's may come to one address, as by
/// `i % 4096` or `min(i, 4095)`.
static bool foldsGrid(Term address) {
  auto isArithmetic = [](Term term) { return term->kind <= Kind::Any || term->is(Kind::Wrapped); };
  // A signed division is a choice between two quotients.
  auto hasQuotient = [](Term term) {
    return llvm::any_of(Polynomial(term).parts,
                        [](auto part) { return part.first->is(Kind::Div); });
  };
  SmallVector<Term> folded;
  visitTerms(address, [&](Term term) {
    if (term->is(Kind::Select) && !llvm::all_of(term->arguments.drop_front(), hasQuotient))
      folded.push_back(term->arguments[0]);
    else if (term->is(Kind::Mod) || (term->kind >= Kind::Min && term->kind <= Kind::BitXor))
      folded.push_back(term);
    return isArithmetic(term);
  });
  // A probe makes the parameters small.
  llvm::erase_if(folded, [](Term term) {
    return term->is(Kind::Mod) && term->arguments[1]->has(OnParameter);
  });
  bool found = false;
  visitTerms(folded, [&](Term term) {
    found |= term->is(Kind::Block);
    return isArithmetic(term);
  });
  return found;
}

bool WitnessFinder::keepApart(const Event &first, const Event &second, unsigned pairings) {
  // In bytes. A larger one may be bridged by more threads than a scenario has.
  constexpr int64_t maxShift = 256;
  auto canFollow = [](const Event &event) {
    return event.addressHas(Varying) && !event.addressHas(OnData | Vague) &&
           event.footprint.rows.empty() && !foldsGrid(event.footprint.offset);
  };
  int64_t shift =
      Polynomial(first.footprint.offset).constant - Polynomial(second.footprint.offset).constant;
  if (model.hasJumps || !canFollow(first) || !canFollow(second) || std::abs(shift) > maxShift)
    return false;
  std::swap(stepsLeft, stepsForProbes);
  bool isReached = false;
  bool meet = llvm::any_of(scenarios().probes(first, second), [&](const Scenario &probe) {
    if (findRaceIn(probe, first, second, {.pairings = pairings, .assumeAllData = true}))
      return true;
    unsigned index = indexOf(probe);
    isReached |= !traceOf(first, index, true).empty() && !traceOf(second, index, true).empty();
    return isExhausted();
  });
  std::swap(stepsLeft, stepsForProbes);
  return !meet && isReached && !untraceable.contains(first.order) &&
         !untraceable.contains(second.order);
}

std::optional<Witness> WitnessFinder::findNonZero(const Point &point, Term value) {
  Scenario scenario =
      scenarios().make(scenarios().sizesToTry(false)[0], {point.facts, point.guard});
  Evaluator evaluate(model, scenario, stepsForChoices);
  std::optional<Witness> found;
  for (const Triple &block : blocksOf(scenario)) {
    for (const Triple &thread : positionsIn(scenario.block, false)) {
      evaluate.setThread({block, thread});
      forEachRound(evaluate, point, ~0U, 2, [&] {
        Sample sample = evaluate(value);
        if (found || !sample.isExact() || !sample.value || !evaluate(point.guard).is(1) ||
            evaluate(point.facts).is(0))
          return;
        found = witnessOf({{block, thread}}, {}, scenario, point.guard);
        found->offset = sample.value;
      });
    }
  }
  return found;
}
