// Barriers that only some threads of a block reach, or only some blocks of a grid.

#include "RaceChecker.h"
#include "kerf/Dialect/Program.h"

using namespace kerf;
using namespace kerf::races;

/// How many of the later barriers and accesses to shared memory are tried for each barrier.
static constexpr size_t maxFollowers = 32;

/// Whether `cause` parts only whole warps, and those that skip the barrier wait at another in its
/// place. NVIDIA's GPUs count arrivals, so that works there. Rows are taken to be whole warps.
bool RaceChecker::isPairedByWarps(const Synchronisation &barrier, Term cause) {
  bool dividesWarp = model.launch.block[0] % model.warpSize != 0;
  visitTerms(cause, [&](Term term) {
    bool isOfWarp = term->is(Kind::Div) && term->arguments[0] == model.thread[0] &&
                    term->arguments[1]->isConstant() &&
                    term->arguments[1]->value % model.warpSize == 0;
    if (term->is(Kind::NonNegative)) {
      Polynomial bound(term->arguments[0]);
      int64_t weight = bound.weightOf(model.thread[0]);
      isOfWarp = bound.parts.size() == 1 && std::abs(weight) == 1 &&
                 (bound.constant + (weight < 0)) % model.warpSize == 0;
    }
    dividesWarp |= term == model.thread[0];
    return !isOfWarp && term != model.warp && term->has(PerThread);
  });
  SmallVector<Term> ways;
  for (const Synchronisation &other : model.synchronisations)
    if (other.count == barrier.count && other.loops.size() == barrier.loops.size())
      ways.push_back(other.guard);
  return targetOf(model.kernel).isCUDA() && sourceLanguage(model.kernel) == Language::CUDA &&
         !dividesWarp && ways.size() > 1 && prover.isUniform(terms.any(ways), barrier.facts);
}

void RaceChecker::checkBarriers() {
  auto barriers = llvm::make_filter_range(model.synchronisations,
                                          std::mem_fn(&Synchronisation::isBlockBarrier));
  std::vector<const Point *> points;
  llvm::append_range(points, llvm::make_pointer_range(barriers));
  for (const Event &event : model.events)
    if (model.buffers[event.buffer].space == Space::Threadgroup)
      points.push_back(&event);
  // Metal's rule is that even a thread that has exited must reach a barrier.
  bool warnsOfExits =
      sourceLanguage(model.kernel) == Language::MSL || targetOf(model.kernel).isMSL();

  llvm::DenseSet<Term> checked, paired;
  for (const Synchronisation *barrier : llvm::make_pointer_range(barriers)) {
    SmallVector<Term> dividing = conjunctsOf(barrier->guard), leaving;
    for (unsigned loop : barrier->loops)
      if (Term stay = model.loops[loop].stay)
        leaving.append(conjunctsOf(stay));
    auto isUniform = [&](Term condition) { return prover.isUniform(condition, barrier->facts); };
    llvm::erase_if(dividing, isUniform);
    llvm::erase_if(leaving, isUniform);
    Term cause = terms.all({terms.all(dividing), terms.all(leaving)});
    if (cause->equals(1) || isAllowedAt(*barrier, Diag::DivergentBarrier) ||
        (leaving.empty() && isUniform(cause)) || !checked.insert(cause).second)
      continue;

    // A thread that skips the barrier skips all else that stands under the same conditions.
    auto canFollow = [&](const Point *point) {
      size_t common = llvm::mismatch(point->loops, barrier->loops).first - point->loops.begin();
      bool comesRound = llvm::any_of(ArrayRef(point->loops).take_front(common), [&](unsigned loop) {
        return cause->rounds && !hasConjuncts(model.loops[loop].stay, conjunctsOf(cause));
      });
      bool isBeyondExit = !leaving.empty() && common < barrier->loops.size();
      bool follows =
          point->order > barrier->order && (isBeyondExit || !hasConjuncts(point->guard, dividing));
      return follows || comesRound;
    };
    SmallVector<Follower> followers;
    for (const Point *point : points)
      if (followers.size() < maxFollowers && canFollow(point))
        followers.push_back({point});
    bool meetsOthers = !followers.empty();
    // Lanes that wait for their warp do harm only if the barrier has divided it.
    Term inOneWarp =
        terms.all({barrier->facts, terms.equal(model.warp, terms.function("warp", {}))});
    for (const Synchronisation &point : model.synchronisations) {
      if (!point.awaitsWarp || followers.size() >= 2 * maxFollowers || !canFollow(&point))
        continue;
      if (prover.isUniform(cause, inOneWarp))
        break;
      followers.push_back({&point, /*withinWarp=*/true});
    }
    if (followers.empty() && !warnsOfExits)
      continue;
    std::optional<Divergence> divergence = witnesses.findDivergence(*barrier, followers);
    constexpr FindingKind kind = FindingKind::DivergentBarrier;
    if (!divergence) {
      if (meetsOthers && !isAllowedAt(*barrier, Diag::PossibleRace))
        report(kind, Diag::PossibleRace, subjectAt(*barrier));
    } else if (divergence->goesOnTo && isPairedByWarps(*barrier, cause)) {
      // A later barrier under the same conditions may have no partner.
      checked.erase(cause);
      if (paired.insert(cause).second)
        report(kind, Diag::DivergentBarrier, subjectAt(*barrier), subjectAt(*divergence->goesOnTo),
               divergence, Remedy::JoinBarriers)
            .severity = Severity::Warning;
    } else if (const Point *next = divergence->goesOnTo) {
      report(kind, Diag::DivergentBarrier, subjectAt(*barrier), subjectAt(*next), divergence,
             Remedy::HoistBarrier);
      ++errors;
    } else if (warnsOfExits) {
      report(kind, Diag::DivergentBarrier, subjectAt(*barrier), {}, divergence,
             Remedy::HoistBarrier)
          .severity = Severity::Warning;
    }
  }
}

void RaceChecker::checkGridBarriers() {
  SmallVector<const Point *> barriers;
  for (const Synchronisation &point : model.synchronisations) {
    auto op = dyn_cast<BarrierOp>(point.op);
    if (op && op.getScope() == Scope::Device && point.guard->has(PerBlock))
      barriers.push_back(&point);
  }
  if (barriers.empty())
    return;
  auto skipped = witnesses.findSkippedGridBarrier(barriers);
  if (!skipped || isAllowedAt(*skipped->first, Diag::DivergentBarrier))
    return;
  report(FindingKind::DivergentGrid, Diag::DivergentBarrier, subjectAt(*skipped->first), {},
         skipped->second, Remedy::HoistBarrier);
  ++errors;
}
