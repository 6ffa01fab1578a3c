#include "Ceilings.h"
#include "Analysis/Execution/Wrapping.h"
#include "llvm/ADT/SetVector.h"

using namespace kerf;
using namespace kerf::races;

/// The greatest value of `counter` on the lower side of each comparison with something fixed.
static llvm::SmallSetVector<Term, 2> limitsOn(Terms &terms, Term counter, ArrayRef<Term> roots) {
  llvm::SmallSetVector<Term, 2> limits;
  visitTerms(roots, [&](Term term) {
    if (term->is(Kind::NonNegative) || term->is(Kind::Zero) || term->is(Kind::NonZero)) {
      Term compared = term->arguments[0];
      int64_t weight = Polynomial(compared).weightOf(counter);
      Term root = terms.sub(counter, terms.mul(compared, weight));
      if (std::abs(weight) == 1 && root->isFixed())
        limits.insert(term->is(Kind::NonNegative) && weight < 0 ? root : terms.add(root, -1));
    }
    return term->kind <= Kind::Any;
  });
  return limits;
}

static Term ceilingOf(Model &model, Prover &prover, const Site &site, int64_t number) {
  Terms &terms = model.terms;
  Term stay = model.loops[site.loop].stay, counter = nullptr;
  visitTerms(site.next, [&](Term term) {
    if (term->is(Kind::Carried) && term->value == number)
      counter = term;
    return term->kind <= Kind::Any;
  });
  if (!counter || !stay || !site.initial->isFixed())
    return nullptr;
  // It goes into an index, so it does not overflow.
  Term next = withoutWrapping(terms, site.next);
  stay = withoutWrapping(terms, stay);
  for (Term limit : limitsOn(terms, counter, {next, stay})) {
    Term ceiling = terms.max(site.initial, terms.add(limit, 1));
    if (prover.isContradiction(
            terms.all({terms.atMost(counter, ceiling), stay, terms.less(ceiling, next)})))
      return ceiling;
  }
  return nullptr;
}

void races::findCeilings(Model &model, Prover &prover) {
  SmallVector<Term> roots;
  for (const Event &event : model.events) {
    if (!event.writes())
      continue;
    roots.push_back(event.footprint.offset);
    for (unsigned loop : event.loops)
      roots.push_back(model.loops[loop].stay);
  }
  llvm::SmallSetVector<int64_t, 4> counters;
  visitTerms(roots, [&](Term term) {
    if (term->is(Kind::Carried) && term->has(OnData))
      counters.insert(term->value);
    return term->kind <= Kind::Any && term->has(OnData);
  });
  for (int64_t number : counters)
    model.sites[number].ceiling = ceilingOf(model, prover, model.sites[number], number);
}
