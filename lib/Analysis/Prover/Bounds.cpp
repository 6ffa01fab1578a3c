#include "Bounds.h"
#include "Problem.h"
#include "kerf/Dialect/Program.h"
#include <numeric>

using namespace kerf;
using namespace kerf::races;

static constexpr unsigned maxDepth = 12;
static constexpr int maxSteps = 200;
/// A range beyond this comes from a type, and says nothing about a layout.
static constexpr int64_t largestBound = 1 << 15;

Bounds::Bounds(Model &model, const Point &point, const Triple &tile)
    : model(model), terms(model.terms), tile(tile) {
  for (Term known : {point.guard, point.facts}) {
    for (Term condition : conjunctsOf(known)) {
      if (condition->isFixed() || (!condition->is(Kind::NonNegative) && !condition->is(Kind::Zero)))
        continue;
      slacks.push_back(condition->arguments[0]);
      if (condition->is(Kind::Zero))
        slacks.push_back(terms.mul(condition->arguments[0], -1));
    }
  }
  // A dispatch that counts threads ends short of its last block's end.
  for (unsigned axis = 0; axis < 3 && sourcePlatform(model.kernel).hasRaggedBlocks; ++axis) {
    Term whole = terms.mul(model.gridDim[axis], model.blockDim[axis]);
    Term position =
        terms.add(terms.mul(model.block[axis], model.blockDim[axis]), model.thread[axis]);
    if (!model.block[axis]->isConstant() && !whole->isConstant())
      slacks.push_back(
          terms.sub(terms.atom(Kind::GridSize, axis, whole, positive), terms.add(position, 1)));
  }
}

Term Bounds::above(Term term) {
  stepsLeft = maxSteps;
  return search(term, 0);
}

Term Bounds::below(Term term) {
  Term bound = above(terms.mul(term, -1));
  return bound ? terms.mul(bound, -1) : nullptr;
}

static bool isNatural(Term factor) { return factor->range.low >= 0 || isSize(factor); }

static size_t countVarying(Term term) {
  return llvm::count_if(Polynomial(term).parts, [](auto part) { return !part.first->isFixed(); });
}

/// Adds such a multiple of a slack that what varies in it cancels. For the round of a loop, which
/// has no bound of its own, it is enough that the round does.
Term Bounds::byGuards(Term term, unsigned depth) {
  struct Step {
    std::tuple<bool, size_t, size_t> cost;
    /// It is at least `scale` times the term.
    Term sum;
    int64_t scale;
  };
  SmallVector<Step> steps;
  for (Term slack : slacks) {
    for (auto [part, weight] : Polynomial(slack).parts) {
      if (part->isFixed())
        continue;
      Term factor = terms.factorOut(term, part).first;
      Polynomial multiple(
          terms.mul(terms.sub(factor, varyingPartOf(terms, factor)), weight < 0 ? 1 : -1));
      int64_t content = std::gcd(multiple.content(), multiple.constant);
      if (content == 0 || multiple.constant < 0 ||
          llvm::any_of(
              multiple.parts,
              [](auto size) {
                return size.second < 0 || !llvm::all_of(factorsOf(size.first), isNatural);
              }))
        continue;
      int64_t common = std::gcd(content, weight), scale = std::abs(weight) / common;
      Term sum =
          terms.add(terms.mul(term, scale),
                    terms.mul(slack, terms.div(terms.sum(multiple), terms.constant(common))));
      bool cancels = countVarying(sum) + countVarying(slack) == countVarying(term);
      bool endsLoop = weight < 0 && part->rounds &&
                      llvm::bit_width(part->rounds) == llvm::bit_width(slack->rounds);
      if (cancels || endsLoop) {
        steps.push_back({{!cancels, countVarying(sum), steps.size()}, sum, scale});
        break;
      }
    }
  }
  llvm::sort(steps, [](const Step &a, const Step &b) { return a.cost < b.cost; });
  for (const Step &step : steps)
    if (Term bound = search(step.sum, depth + 1))
      return terms.div(bound, terms.constant(step.scale));
  return nullptr;
}

Term Bounds::search(Term term, unsigned depth) {
  if (term->isFixed())
    return term;
  if (depth > maxDepth || --stepsLeft < 0)
    return nullptr;
  if (Term bound = byGuards(term, depth))
    return bound;
  Term varying = varyingPartOf(terms, term), total = terms.sub(term, varying);
  Polynomial parts(varying);
  for (auto [part, weight] : parts.parts) {
    int64_t sign = weight < 0 ? -1 : 1;
    Term bound = parts.parts.size() == 1 ? ofAtom(part, sign, depth + 1)
                                         : search(terms.mul(part, sign), depth + 1);
    if (!bound)
      return nullptr;
    total = terms.add(total, terms.mul(bound, std::abs(weight)));
  }
  return total;
}

/// A bound from above on `sign * atom`.
Term Bounds::ofAtom(Term atom, int64_t sign, unsigned depth) {
  ArrayRef<Term> arguments = atom->arguments;
  auto of = [&](Term argument) { return search(terms.mul(argument, sign), depth); };
  bool isUpper = sign > 0;
  if (atom->is(Kind::Product) && llvm::all_of(arguments, isNatural)) {
    Term bound = terms.constant(isUpper);
    for (Term factor : isUpper ? arguments : ArrayRef<Term>())
      if (Term greatest = bound ? of(factor) : nullptr)
        bound = terms.mul(bound, greatest);
      else
        bound = nullptr;
    return bound;
  }
  if (isUpper && atom->is(Kind::Carried) && model.sites[atom->value].ceiling)
    return model.sites[atom->value].ceiling;
  if (isUpper && atom->is(Kind::Thread) && tile[atom->value])
    return terms.constant(tile[atom->value] - 1);
  if (isUpper && (atom->is(Kind::Thread) || atom->is(Kind::Block) || atom->is(Kind::Mod)) &&
      arguments.back()->isFixed())
    return terms.add(arguments.back(), -1);
  if (Term greatest =
          isUpper && atom->is(Kind::Div) && arguments[1]->isFixed() ? of(arguments[0]) : nullptr) {
    Term count = terms.add(greatest, 1), whole = terms.div(count, arguments[1]);
    return terms.mul(whole, arguments[1]) == count ? terms.add(whole, -1)
                                                   : terms.div(greatest, arguments[1]);
  }
  if (atom->is(Kind::Min) || atom->is(Kind::Max) || atom->is(Kind::Select)) {
    Term left = of(arguments.drop_back().back()), right = of(arguments.back());
    if (atom->is(isUpper ? Kind::Min : Kind::Max) && (left || right))
      return !left || (right && arguments[1]->isFixed()) ? right : left;
    if (left && right)
      return terms.max(left, right);
  }
  int64_t bound = isUpper ? atom->range.high : -atom->range.low;
  return std::abs(bound) < largestBound && !(isUpper && atom->is(Kind::Load))
             ? terms.constant(bound)
             : nullptr;
}
