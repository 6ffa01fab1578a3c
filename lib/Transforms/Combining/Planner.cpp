#include "Planner.h"
#include "kerf/Analysis/CallGraph.h"
#include "kerf/Analysis/CountedLoops.h"
#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Trees.h"
#include "kerf/Dialect/Workspaces.h"
#include "kerf/Transforms/Combining/LaunchLimits.h"
#include "kerf/Transforms/Combining/LaunchValues.h"
#include "kerf/Transforms/Combining/Lookahead.h"

using namespace kerf;

/// The registers that a kernel's holders may take.
static constexpr unsigned mostWords = 112;
/// Up to this many elements of one place for all threads have a holder each.
static constexpr unsigned fewElements = 4;

/// Whether the loops around an update may bring a thread back to one place.
static bool mayRevisit(const Access &access) {
  return access.loops > 1 || (access.loops == 1 && (access.shape.nest.empty() ||
                                                    !access.shape.nest.front().neverRepeats));
}

static bool hasWorkspace(const Instance &instance, const Access &access) {
  const Buffer &buffer = instance.accesses.buffers[access.buffer];
  return addsFloats(access) && !buffer.indirect && workspaceFor(instance.kernel, buffer.origin);
}

/// Whether two threads that see the same in memory may get different results from `op`.
static bool tellsThreadsApart(Operation *op) {
  if (auto param = dyn_cast<ParamOp>(op))
    return param.getIndex() || (param.getForeignAttribute() && !param.getBinding());
  if (auto builtin = dyn_cast<BuiltinOp>(op))
    return !builtin.getBuiltin().isPure();
  // Each thread has its own variables, at addresses of their own.
  if (auto conversion = dyn_cast<CastOp>(op))
    return conversion.getKind() == CastKind::Reinterpret;
  return isa<IndexOp, OpaqueOp, HelperOp>(op);
}

namespace {

class Planner {
public:
  Planner(ArrayRef<Instance> instances, PlanOptions options, Counterparts &counterparts,
          const mlir::SymbolTable &symbols)
      : instances(instances), options(options), counterparts(counterparts), symbols(symbols),
        candidates(
            findCandidates(instances, options.tuneAtomics, counterparts, symbols, hasWorkspace)),
        target(targetOf(instances.front().kernel)) {
    plan.kernel = instances.front().kernel;
    plan.isRigid =
        llvm::any_of(candidates, std::mem_fn(&Candidate::isDiscarded)) || returnsDiffer();
    for (const Instance &instance : instances) {
      gathers &= canGatherBlock(instance.kernel, instance.accesses, options.coarse);
      // The launcher of a twin sees whether its dynamic shared memory still fits.
      spare = std::min(spare, spareSharedBytes(instance.kernel, instance.accesses, symbols,
                                               options.coarse && target.platform().hasHostCode));
      isIndependent &= threadsAreIndependent(instance.accesses);
    }
  }

  Plan run() {
    SmallVector<unsigned> holdable;
    for (auto [index, candidate] : llvm::enumerate(candidates)) {
      Site &site = plan.sites.emplace_back(
          Site{candidate.op(), candidate.access().path, candidate.buffer().name});
      site.operation = operationOf(candidate.op());
      site.obstacle = candidate.obstacle;
      // Each term goes to its workspace at once, unless something better is found.
      if (candidate.isExact && site.obstacle.empty())
        chooseExact(site, candidate);
      if (site.obstacle.empty() && site.op->use_empty() && candidate.obstacleToHolding.empty())
        holdable.push_back(index);
    }
    if (options.onlyExact)
      return std::move(plan);
    if (holdable.size() == candidates.size() && threadsAreAlike()) {
      for (Site &site : plan.sites)
        site.strategy = Strategy::Once;
      return std::move(plan);
    }
    std::vector<Family> families = findFamilies(candidates, holdable);
    if (options.coarse)
      plan.walk = chooseWalk(instances, families, options.remapsThreads && isIndependent,
                             counterparts, symbols);
    for (auto [site, candidate] : llvm::zip(plan.sites, candidates)) {
      if (!site.obstacle.empty() || candidate.isExact)
        continue;
      if (!site.op->use_empty())
        chooseForSlots(site, candidate);
      else if (!candidate.obstacleToHolding.empty())
        chooseAtOnce(site, candidate, candidate.obstacleToHolding);
    }
    for (const Family &family : families)
      choose(family);
    shareCommits();
    sizeSharedHolders(plan, ends, spare, options.coarse);
    plan.walk.teams = target.platform().hasHostCode && options.remapsThreads && isIndependent &&
                      !readsByData() && !plan.uses(Strategy::Slots) &&
                      llvm::any_of(plan.holders, std::mem_fn(&Holder::large));
    return std::move(plan);
  }

private:
  bool returnsDiffer() {
    auto count = [](const Instance &instance) {
      unsigned returns = 0;
      FuncOp(instance.kernel).walk([&](ReturnOp) { ++returns; });
      return returns;
    };
    return !llvm::all_equal(llvm::map_to_vector(instances, count));
  }

  /// Whether every thread does just what the first does, and changes nothing but by a few sums.
  bool threadsAreAlike() const {
    llvm::DenseSet<const Access *> terms;
    for (const Candidate &candidate : candidates) {
      // A twin does better with a loop by dealing out its rounds.
      if (candidate.isExact || candidate.hasStandIn || operationOf(candidate.op()) != Helper::Sum ||
          !candidate.always([](const Access &each) {
            return each.path.empty() && each.loops == 0 &&
                   (each.type.isInteger(32) || each.type.isF32());
          }))
        return false;
      for (Candidate::Sighting each : candidate.sightings)
        terms.insert(each.access);
    }
    return isIndependent && !plan.isRigid && !plan.kernel->hasAttr(marks::specialization) &&
           llvm::all_of(instances, [&](const Instance &instance) {
             return !reachesOp(instance.kernel, symbols, tellsThreadsApart) &&
                    llvm::all_of(instance.accesses.accesses, [&](const Access &access) {
                      return access.kind == AccessKind::Read || terms.contains(&access);
                    });
           });
  }

  /// Whether the kernel reads far and wide, and so needs the memory that large caches would take.
  bool readsByData() const {
    return llvm::any_of(instances.front().accesses.accesses, [](const Access &access) {
      return access.kind == AccessKind::Read && access.dataDependent && !isSmall(access);
    });
  }

  StringRef obstacleToBlock(Strategy strategy, unsigned count = 1) const {
    if (plan.isRigid)
      return "the instances of the template do not have the same statements";
    if (!gathers)
      return "some threads may leave before a barrier or a warp function";
    if (!target.platform().hasAmbientThread && plan.kernel->hasAttr(marks::specialization))
      return "an explicit specialisation can take no more parameters";
    return spare < count * leastSharedBytes(strategy) ? "no shared memory can be added" : "";
  }

  /// Every thread that the holder serves has one base, however long it runs.
  bool isFixed(const Access &access) const {
    return loopsOf(plan.walk, access) == 0 &&
           access.uniformity <= (options.coarse ? Uniformity::Grid : Uniformity::Block) &&
           (!options.coarse || axesOf(plan.walk, access) == 0);
  }

  void choose(const Family &family) {
    const Candidate &head = family.head();
    const Access &access = head.access();
    const AddressShape &shape = access.shape;
    bool alone = family.always(std::mem_fn(&Access::distinctInBlock)) && plan.walk.dealings.empty();
    bool repeats = family.any([&](const Candidate &each) {
      return each.access().loops > each.access().shape.familyLoops;
    });
    bool follows = plan.walk.course & courseFor(plan.walk, family);
    plan.hasPlacePerBlock |= !alone && !follows && access.uniformity == Uniformity::Block &&
                             shape.familyLoops == 0 && plan.walk.dealings.empty();
    bool isOrdinary = !head.isExact && !family.any([](const Candidate &each) {
      return each.hasStandIn || each.isEverNarrow();
    });
    bool isOnePlace = family.always([&](const Access &each) { return isFixed(each); });
    if (isOnePlace && isOrdinary && family.size <= fewElements &&
        family.always([](const Access &each) { return each.invariantLoops == each.loops; }))
      return chooseFixed(family, alone, options.coarse || repeats);

    bool together = shape.lanes == LanePattern::Same && !plan.walk.deals(Dealing::Spread);
    bool stays =
        options.coarse && loopsOf(plan.walk, access) == 0 && axesOf(plan.walk, access) == 0;
    // An exact sum waits for each atomic, so those of a batch had better start together.
    bool isBatched = head.isExact && options.coarse && target.isCUDA() && updatesRows(family) &&
                     access.loops == (plan.walk.deals(Dealing::Cover) ? 1U : 0U) &&
                     loopsOf(plan.walk, access) == 0 && axesOf(plan.walk, access) && !follows;
    Reason reason =
        plan.walk.inRows || isBatched  ? Reason::Rows
        : mayRepeat(plan.walk, family) ? access.dataDependent ? Reason::MayBeSorted : Reason::InRuns
        : isOnePlace                   ? Reason::OnePlace
        : stays || (follows && !(courseFor(plan.walk, family) & axesOf(plan.walk, access)))
            ? Reason::IgnoresBlock
        : follows ? plan.walk.periodic ? Reason::Periodic : Reason::InRuns
        : together && loopsOf(plan.walk, access)              ? Reason::SameInWarp
        : family.size > 1 && (!alone || repeats)              ? Reason::Members
        : repeats && access.loops > plan.walk.dealings.size() ? Reason::SameInLoop
                                                              : Reason::None;
    bool fromData = access.dataDependent && !(together && loopsOf(plan.walk, access)) &&
                    (options.coarse || (!alone && shape.lanes == LanePattern::Scattered));
    // Other blocks' turns bring the address back.
    bool recurs =
        options.coarse ? shape.blockAxes == 0 : !alone && access.uniformity == Uniformity::Grid;
    bool small = family.always(isSmall) && (options.coarse || !alone);
    bool isCrowded =
        reason == Reason::OnePlace || reason == Reason::Periodic ||
        (reason == Reason::InRuns && plan.walk.neighbours && periodOf(access.op, access.path)) ||
        (reason == Reason::IgnoresBlock && !(together && !stays));
    bool wantsCache = fromData || isCrowded || (reason != Reason::SameInWarp && (small || recurs));
    if (reason == Reason::None && !family.hasStandIn())
      return chooseShared(family, wantsCache, isOrdinary && (small || (recurs && !fromData)),
                          fromData);
    holdSpan(family, reason, together, wantsCache, fromData);
  }

  /// The holder of the workspace for the candidate's buffer.
  unsigned sumsFor(const Candidate &candidate) {
    auto [entry, added] = sums.try_emplace(candidate.buffer().name, plan.holders.size());
    if (added) {
      plan.holders.push_back({Strategy::Exact, Helper::Sum, componentType(candidate.op()),
                              candidate.kernelSpelling, bufferStem(candidate.buffer().name),
                              candidate.buffer().origin});
      ends.emplace_back(0);
    }
    return entry->second;
  }

  void chooseExact(Site &site, const Candidate &candidate) {
    site.strategy = Strategy::Exact;
    site.taker = Helper::AddExactly;
    site.holders = {sumsFor(candidate)};
  }

  /// The best that can be done without holding anything back.
  void chooseAtOnce(Site &site, const Candidate &candidate, StringRef obstacle) {
    using enum AtomicKind;
    AtomicOp op = candidate.op();
    const Access &access = candidate.access();
    bool compares = llvm::is_contained({Min, Max, StoreIfLess, StoreIfGreater}, op.getKind());
    bool shared = candidate.buffer().space == Space::Threadgroup;
    bool uniform = candidate.always([](const Access &each) {
      return each.uniformity <= Uniformity::Block && each.invariantLoops == each.loops;
    });
    // Shared memory resolves collisions among 32-bit integers faster than shuffles can.
    bool native = componentType(op).isInteger(32) && op.getKind() != Mul;
    bool alone = access.distinctInBlock && plan.walk.dealings.empty();
    site.obstacle = obstacle;
    if (candidate.isExact)
      return;
    if (candidate.hasStandIn)
      site.obstacle =
          obstacle.empty() ? "no one text would suit every instance of the template" : obstacle;
    else if (!shared && candidate.isEverNarrow() && !(alone && isa<VecType>(op.getType())))
      site.strategy = Strategy::Pairs;
    else if (alone || (shared && (target.isMSL() ? !uniform : native)))
      site.strategy = compares ? Strategy::Test : Strategy::Plain;
    else
      site.strategy = shared && target.isMSL() ? Strategy::Together : Strategy::Warp;
    if (alone)
      site.obstacle = "no two threads of a block update the same place";
  }

  bool takeWords(const Candidate &candidate, unsigned elements) {
    unsigned each = std::max(componentType(candidate.op()).getIntOrFloatBitWidth() / 32, 1U);
    unsigned wanted = 3 + elements * (candidate.isExact ? 2 * each : each);
    if (words + wanted > mostWords)
      return false;
    words += wanted;
    return true;
  }
  static constexpr StringRef noRegisters =
      "the kernel already holds back as many results as it has room for";

  unsigned addHolder(const Candidate &candidate, Strategy strategy, bool blockWide) {
    plan.holders.push_back({strategy, operationOf(candidate.op()).value_or(Helper::Sum),
                            componentType(candidate.op()), candidate.typeSpelling,
                            bufferStem(candidate.buffer().name)});
    ends.emplace_back(0);
    plan.holders.back().blockWide = blockWide;
    if (candidate.isExact)
      plan.holders.back().sums = sumsFor(candidate);
    spare -= blockWide ? leastSharedBytes(strategy) : 0;
    return plan.holders.size() - 1;
  }

  void chooseFixed(const Family &family, bool alone, bool repeated) {
    StringRef obstacle = alone ? "" : obstacleToBlock(Strategy::Fixed, family.size);
    bool blockWide = !alone && obstacle.empty();
    std::map<int64_t, unsigned> byDisplacement;
    for (unsigned index : family.members) {
      Site &site = plan.sites[index];
      const Candidate &candidate = candidates[index];
      auto vector = dyn_cast<VecType>(candidate.op().getType());
      unsigned lanes = vector ? vector.getSize() : 1;
      int64_t bytes = componentType(candidate.op()).getIntOrFloatBitWidth() / 8;
      for (unsigned lane = 0; lane < lanes && (blockWide || repeated); ++lane) {
        int64_t displacement = candidate.access().shape.displacement + lane * bytes;
        if (!byDisplacement.contains(displacement) && takeWords(candidate, 4))
          byDisplacement[displacement] = addHolder(candidate, Strategy::Fixed, blockWide);
        if (byDisplacement.contains(displacement))
          site.holders.push_back(byDisplacement[displacement]);
      }
      if (site.holders.size() < lanes) {
        site.holders.clear();
        chooseAtOnce(site, candidate, blockWide || repeated ? noRegisters : obstacle);
        continue;
      }
      site.strategy = Strategy::Fixed;
      site.reason = Reason::OnePlace;
      site.obstacle = obstacle;
    }
  }

  /// The parameter or global from which the update's distance can be counted in elements, or null.
  Operation *anchorOf(const Candidate &candidate) const {
    const Buffer &buffer = candidate.buffer();
    if (buffer.indirect || !isa_and_nonnull<ParamOp, GlobalOp>(buffer.origin))
      return nullptr;
    Type declared = isa<ParamOp>(buffer.origin) ? cast<ParamOp>(buffer.origin).getType()
                                                : cast<GlobalOp>(buffer.origin).getType();
    bool isAligned = layoutOf(innermostType(declared), plan.kernel, &symbols).alignment >=
                     componentType(candidate.op()).getIntOrFloatBitWidth() / 8;
    return isAligned ? buffer.origin : nullptr;
  }

  /// The table or the cache for the family's buffer. Without one, `obstacle` says why.
  std::optional<unsigned> sharedHolderFor(const Family &family, Strategy strategy, bool large,
                                          StringRef &obstacle) {
    const Candidate &head = family.head();
    // Metal has no doubles, and a cache of limbs would hold too few sums.
    if (head.isExact && target.isMSL())
      return std::nullopt;
    // A block that is not a twin's has too little memory to gain anywhere but at a buffer's start.
    if (!options.coarse &&
        (!anchorOf(head) || (head.access().shape.driftAxes && !family.always(isSmall))))
      return std::nullopt;
    auto key = std::tuple(&head.instance(), head.access().buffer, operationOf(head.op()),
                          head.typeSpelling, strategy);
    if (!sharedHolders.contains(key)) {
      obstacle = obstacleToBlock(strategy);
      if (obstacle.empty() && !takeWords(head, 0))
        obstacle = noRegisters;
      if (!obstacle.empty())
        return std::nullopt;
      sharedHolders[key] = addHolder(head, strategy, /*blockWide=*/true);
    }
    unsigned index = sharedHolders[key];
    Holder &holder = plan.holders[index];
    // An address that grows with the block's index soon leaves the start of the buffer behind.
    if (strategy == Strategy::Table || !head.access().shape.driftAxes || plan.walk.neighbours ||
        family.always(isSmall))
      holder.origin = anchorOf(head);
    holder.fromData |= large;
    holder.large |= large && options.coarse;
    for (unsigned member : family.members) {
      for (Candidate::Sighting each : candidates[member].sightings) {
        holder.repeated |= options.coarse || mayRevisit(*each.access);
        ends[index] = ends[index] && each.access->end ? std::max(ends[index], each.access->end)
                                                      : std::nullopt;
      }
    }
    return index;
  }

  /// For updates that a thread cannot join with its own.
  void chooseShared(const Family &family, bool wanted, bool prefersTable, bool fromData) {
    Strategy strategy = prefersTable && anchorOf(family.head()) ? Strategy::Table : Strategy::Cache;
    StringRef obstacle;
    std::optional<unsigned> holder =
        wanted
            ? sharedHolderFor(family, strategy, fromData && strategy == Strategy::Cache, obstacle)
            : std::nullopt;
    for (unsigned index : family.members) {
      Site &site = plan.sites[index];
      if (!holder) {
        chooseAtOnce(site, candidates[index], obstacle);
        continue;
      }
      site.strategy = strategy;
      site.holders = {*holder};
      site.reason = family.always(isSmall) ? Reason::Small
                    : fromData             ? Reason::FromData
                                           : Reason::IgnoresBlock;
    }
  }

  void holdSpan(const Family &family, Reason reason, bool together, bool wantsCache,
                bool fromData) {
    const Candidate &head = family.head();
    const Access &access = head.access();
    unsigned loops = loopsOf(plan.walk, access), size = reason == Reason::Rows ? 8 : family.size;
    bool hasRounds = loops == 0 || family.always([](const Access &each) {
      return !each.shape.nest.empty() &&
             llvm::all_of(ArrayRef(each.shape.nest).take_front(each.shape.familyLoops),
                          std::mem_fn(&EnclosingLoop::inBody));
    });
    // The span of an exact sum has a bit for each element in one word.
    if (!hasRounds || (plan.isRigid && loops == 0) || (head.isExact && size > 32) ||
        !takeWords(head, size)) {
      for (unsigned index : family.members)
        chooseAtOnce(plan.sites[index], candidates[index],
                     hasRounds && !plan.isRigid ? noRegisters : "");
      return;
    }
    StringRef obstacle;
    std::optional<unsigned> sink =
        wantsCache ? sharedHolderFor(family, Strategy::Cache, fromData, obstacle) : std::nullopt;
    unsigned index = addHolder(head, Strategy::Span, /*blockWide=*/false);
    Holder &span = plan.holders[index];
    span.size = size;
    span.sink = sink;
    span.together = together && reason != Reason::Rows;
    if (loops > 0) {
      const EnclosingLoop &loop = access.shape.nest[access.shape.familyLoops - 1];
      span.release = Release::EachRound;
      span.loop = loop.op;
      span.loopPath.assign(ArrayRef(access.path).take_front(loop.calls));
    } else if (options.coarse && axesOf(plan.walk, access)) {
      span.release = reason == Reason::Rows                            ? Release::EachBatch
                     : mayRepeat(plan.walk, family)                    ? Release::EachRun
                     : plan.walk.course & courseFor(plan.walk, family) ? Release::OnMove
                                                                       : Release::EachBlock;
    }
    // A second double for each element is worth its registers only where many terms come.
    span.repeated =
        size <= (options.coarse && span.release == Release::Never ? 16 : fewElements) &&
        (reason == Reason::SameInLoop ||
         (options.coarse && (span.release == Release::Never || span.release == Release::OnMove)) ||
         family.any([](const Candidate &each) { return each.access().invariantLoops > 0; }));
    if (sink && (!span.together || span.release == Release::OnMove) && size <= 16)
      plan.holders[*sink].size = std::max(plan.holders[*sink].size, size);
    spans.emplace_back(index, &family);
    for (unsigned member : family.members) {
      Site &site = plan.sites[member];
      site.strategy = Strategy::Span;
      site.reason = reason;
      site.obstacle = obstacle;
      site.holders = {index};
      placeInSpan(site, candidates[member], family, span);
    }
  }

  void placeInSpan(Site &site, const Candidate &candidate, const Family &family,
                   const Holder &span) {
    const Access &access = candidate.access();
    int64_t bytes = componentType(candidate.op()).getIntOrFloatBitWidth() / 8;
    site.slot = (access.shape.displacement - family.origin) / bytes;
    for (EnclosingLoop loop :
         ArrayRef(access.shape.nest)
             .drop_front(std::min<size_t>(access.shape.familyLoops, access.shape.nest.size())))
      if (loop.stride != 0) {
        loop.stride = *loop.stride / bytes;
        site.slotLoops.push_back(loop);
      }
    // Another instance of a template may lay its elements out otherwise.
    bool checks = isInSharedText(plan.kernel) || span.release == Release::EachBatch;
    bool moves = (span.release == Release::OnMove || span.release == Release::EachRun) &&
                 llvm::none_of(family.members, [&](unsigned other) {
                   return &candidates[other] < &candidate &&
                          follows(access, candidates[other].access(), /*alsoConversely=*/false);
                 });
    site.taker = candidate.isExact      ? !moves                            ? Helper::HoldExactly
                                          : span.release == Release::OnMove ? Helper::FollowExactly
                                                                            : Helper::MergeExactly
                 : candidate.hasStandIn ? Helper::Offer
                 : moves && span.release == Release::EachRun
                     ? checks ? Helper::MergeIfFits : Helper::Merge
                 : moves  ? checks ? Helper::FollowIfFits : Helper::Follow
                 : checks ? Helper::HoldIfFits
                          : Helper::Hold;
  }

  /// Spans that are always updated together, and whose addresses go together, look for runs once.
  bool runsWith(const Family &family, const Family &other) const {
    const Access &first = other.head().access();
    auto goesWithFirst = [&](const Access &each) {
      return follows(each, first, /*alsoConversely=*/true);
    };
    return !isInSharedText(plan.kernel) && family.head().access().shape.key == first.shape.key &&
           other.always(goesWithFirst) && family.always(goesWithFirst);
  }

  /// Spans that a whole warp holds share their shuffles, up to an element for each lane.
  bool joinsWith(const Holder &span, unsigned leader) const {
    const Holder &other = plan.holders[leader];
    unsigned size = span.size + other.size;
    for (const Holder &each : plan.holders)
      size += each.leader == leader ? each.size : 0;
    return !span.sink && !other.sink && span.operation == other.operation &&
           span.typeSpelling == other.typeSpelling && size <= target.platform().warpSize;
  }

  void shareCommits() {
    if (!target.isCUDA())
      return;
    for (auto [position, later] : llvm::enumerate(spans)) {
      Holder &span = plan.holders[later.first];
      for (auto [index, family] : ArrayRef(spans).take_front(position)) {
        const Holder &other = plan.holders[index];
        if (!span.sums && !other.sums && !span.leader && !other.leader &&
            span.together == other.together && span.release == other.release &&
            span.release != Release::OnMove && span.loop == other.loop &&
            span.loopPath == other.loopPath &&
            (span.together ? joinsWith(span, index) : runsWith(*later.second, *family)))
          span.leader = index;
      }
    }
  }

  void chooseForSlots(Site &site, const Candidate &candidate) {
    AtomicOp op = candidate.op();
    auto isCounter = [&](const Access &access) {
      return isFixed(access) && access.invariantLoops == access.loops && !access.distinctInBlock;
    };
    if (op.getKind() != AtomicKind::Add || !isa<mlir::IntegerType>(op.getType()) ||
        !candidate.always(isCounter))
      site.obstacle = "its old value is used";
    else if (!candidate.obstacleToHolding.empty())
      site.obstacle = candidate.obstacleToHolding;
    else if (StringRef obstacle = obstacleToBlock(Strategy::Slots); !obstacle.empty())
      site.obstacle = obstacle;
    else if (!candidate.access().path.empty() ||
             !canReserveSlots(candidate, options.tuneAtomics, symbols))
      site.obstacle = "a thread cannot tell beforehand how many slots it will take";
    else if (unsigned family = candidate.access().shape.family;
             !counters.contains(family) && !takeWords(candidate, 4))
      site.obstacle = noRegisters;
    if (!site.obstacle.empty())
      return;
    std::map<int64_t, unsigned> &byDisplacement = counters[candidate.access().shape.family];
    auto [entry, added] = byDisplacement.try_emplace(candidate.access().shape.displacement);
    if (added)
      entry->second = addHolder(candidate, Strategy::Slots, /*blockWide=*/true);
    plan.holders[entry->second].repeated = options.coarse;
    site.strategy = Strategy::Slots;
    site.holders = {entry->second};
  }

  ArrayRef<Instance> instances;
  PlanOptions options;
  Counterparts &counterparts;
  const mlir::SymbolTable &symbols;
  std::vector<Candidate> candidates;
  Target target;
  Plan plan;
  bool gathers = true, isIndependent = true;
  uint64_t spare = UINT64_MAX;
  unsigned words = 0;
  std::map<std::tuple<const Instance *, unsigned, std::optional<Helper>, std::string, Strategy>,
           unsigned>
      sharedHolders;
  std::map<unsigned, std::map<int64_t, unsigned>> counters;
  llvm::StringMap<unsigned> sums;
  SmallVector<std::pair<unsigned, const Family *>> spans;
  /// For each holder, where the accesses that it takes are known to end.
  SmallVector<std::optional<int64_t>> ends;
};

} // namespace

Plan kerf::makePlan(ArrayRef<Instance> instances, PlanOptions options, Counterparts &counterparts,
                    const mlir::SymbolTable &symbols) {
  return Planner(instances, options, counterparts, symbols).run();
}
