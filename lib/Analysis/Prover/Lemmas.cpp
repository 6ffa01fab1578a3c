// What the linear problem is told about products, quotients, bits, loops and tickets.

#include "Problem.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace kerf;
using namespace kerf::races;

/// Beyond these a problem gets no more lemmas, which only makes it harder to refute.
static constexpr size_t maxUnknowns = 128, maxRadixLemmas = 48, maxPartners = 8;

namespace {

class ProblemBuilder {
public:
  explicit ProblemBuilder(Model &model) : model(model), terms(model.terms) {}
  Problem build(Term core, Term context);

private:
  void addFact(Term fact);
  void noteUnknowns(Term term);
  void defineUnknowns();
  void define(Term atom);
  bool admits(Term size, int64_t least);
  void defineChoice(Term atom, Term condition, Term whenTrue, Term whenFalse);
  void defineProduct(Term product);
  void defineQuotient(Term quotient);
  void defineBits(Term atom);
  void defineSite(Term atom);
  void relate(Term first, Term second);
  void relateTickets(Term first, Term second);
  void relateQuotients(Term fine, Term coarse);
  void relateRising(Term earlier, Term later);
  void relateProducts(Term first, Term second);
  void relateXors(Term first, Term second);
  void noteDigits(Term polynomial);
  void splitDigits(Term predicate, bool constantRadices);
  void splitPolynomial(Term polynomial, unsigned depth);
  void addRadixLemma(Term radix, Term digit);
  void boundQuotients();
  Term instantiate(Term atom, Term term, Term lastRound = nullptr);
  Term anyArgumentDiffers(Term first, Term second, size_t count);
  const Event *counterUpdateOf(Term ticket);
  Term implies(Term condition, Term consequence) {
    return terms.any({terms.negate(condition), consequence});
  }
  Term iff(Term left, Term right) {
    return terms.all({implies(left, right), implies(right, left)});
  }

  Model &model;
  Terms &terms;
  Problem problem;
  size_t defined = 0;
  bool inCore = true;
  llvm::DenseSet<Term> assumedPositive;
  llvm::DenseSet<std::pair<Term, Term>> radixLemmas;
  /// The least depth at which each polynomial has been split.
  llvm::DenseMap<Term, unsigned> split;
  SmallVector<Term> comparisons;
  SmallVector<std::pair<Term, int64_t>> upperBounds;
  std::map<std::pair<Kind, int64_t>, SmallVector<Term>> families;
};

} // namespace

void ProblemBuilder::addFact(Term fact) {
  for (Term conjunct : conjunctsOf(fact))
    if (problem.facts.insert(conjunct))
      visitTerms(conjunct, [&](Term part) {
        if (part->is(Kind::All) || part->is(Kind::Any))
          return true;
        if (!part->isConstant())
          noteUnknowns(part->arguments[0]);
        return false;
      });
}

void ProblemBuilder::noteUnknowns(Term term) {
  for (auto [part, weight] : Polynomial(term).parts)
    problem.unknowns.insert({part, problem.unknowns.size()});
}

void ProblemBuilder::defineUnknowns() {
  for (; defined < problem.unknowns.size() && problem.unknowns.size() < maxUnknowns; ++defined) {
    Term atom = problem.unknowns.begin()[defined].first;
    define(atom);
    if (atom->arguments.empty() || atom->isPredicate() || atom->is(Kind::Select))
      continue;
    int64_t family = atom->is(Kind::Ticket) ? 0
                     : atom->isIndex()      ? atom->value % mirrored
                                            : atom->value;
    SmallVector<Term> &relatives = families[{atom->kind, family}];
    for (Term relative :
         ArrayRef(relatives).take_front(atom->is(Kind::Product) ? maxUnknowns : maxPartners))
      relate(relative, atom);
    relatives.push_back(atom);
  }
}

void ProblemBuilder::define(Term atom) {
  ArrayRef<Term> arguments = atom->arguments;
  if (atom->isPredicate()) {
    // Compared with a constant, a predicate would fold back into itself.
    Term number = terms.atom(Kind::Function, 0, atom, boolean);
    addFact(terms.equal(atom, number));
    return addFact(iff(atom, terms.nonZero(number)));
  }
  switch (atom->kind) {
  case Kind::Thread:
  case Kind::Block:
    return addFact(terms.less(atom, arguments[0]));
  case Kind::GridSize:
    return addFact(terms.atMost(atom, arguments[0]));
  case Kind::Parameter:
    if (model.indexParameters.contains(atom) && admits(atom, 0))
      addFact(terms.nonNegative(atom));
    return;
  case Kind::Product:
    return defineProduct(atom);
  case Kind::Div:
  case Kind::Mod:
    return defineQuotient(atom);
  case Kind::Min:
  case Kind::Max:
    for (Term argument : arguments)
      addFact(atom->is(Kind::Min) ? terms.atMost(atom, argument) : terms.atMost(argument, atom));
    return addFact(terms.any({terms.equal(atom, arguments[0]), terms.equal(atom, arguments[1])}));
  case Kind::Select:
    return defineChoice(atom, arguments[0], arguments[1], arguments[2]);
  case Kind::BitAnd:
  case Kind::BitOr:
  case Kind::BitXor:
    return defineBits(atom);
  case Kind::Carried:
  case Kind::Trips:
    return defineSite(atom);
  default:
    return;
  }
}

void ProblemBuilder::defineChoice(Term atom, Term condition, Term whenTrue, Term whenFalse) {
  addFact(terms.any({terms.all({condition, terms.equal(atom, whenTrue)}),
                     terms.all({terms.negate(condition), terms.equal(atom, whenFalse)})}));
}

using UpperBounds = SmallVector<std::pair<Term, int64_t>, 0>;

static UpperBounds boundsInComparison(Model &model, Term comparison) {
  Terms &terms = model.terms;
  Polynomial compared(comparison->arguments[0]);
  auto [atom, weight] = compared.parts[0];
  if (comparison->isFixed() && compared.parts.size() == 1 && !atom->is(Kind::Product) &&
      (weight < 0 || comparison->is(Kind::Zero)))
    return {{atom, -compared.constant / weight}};

  llvm::SmallSetVector<Term, 4> sizes;
  for (Term part : llvm::make_first_range(compared.parts))
    for (Term factor : factorsOf(part))
      if (factor->is(Kind::Parameter) && (factor != part || model.indexParameters.contains(factor)))
        sizes.insert(factor);
  for (int64_t least : {0, 1}) {
    Substitution assumed;
    for (Term size : sizes)
      assumed[size] = terms.add(terms.atom(Kind::Free, size->id, {}, natural), least);
    // `i * step <= 0` is no way to pick the first thread.
    bool isBarelyMet = least == 0 && comparison->is(Kind::NonNegative) && !comparison->isFixed() &&
                       llvm::all_of(sizes, [](Term size) { return size->range.low < 0; }) &&
                       terms.substitute(comparison->arguments[0], assumed)->range.high == 0;
    if (!sizes.empty() && (isBarelyMet || terms.substitute(comparison, assumed)->equals(0)))
      return llvm::map_to_vector<0>(sizes, [&](Term size) { return std::pair(size, least - 1); });
  }
  return {};
}

UpperBounds races::upperBoundsIn(Model &model, Term condition) {
  if (auto known = model.upperBounds.find(condition); known != model.upperBounds.end())
    return known->second;
  UpperBounds bounds;
  visitTerms(condition, [&](Term part) {
    if (part->is(Kind::Zero) || part->is(Kind::NonNegative))
      if (part->has(OnParameter) || part->isFixed())
        bounds.append(boundsInComparison(model, part));
    return part->is(Kind::All) || part->is(Kind::Any);
  });
  return model.upperBounds[condition] = bounds;
}

/// Code under `if (stride == 0)` is not to be ruled out by an assumption.
bool ProblemBuilder::admits(Term size, int64_t least) {
  return llvm::none_of(upperBounds,
                       [&](auto bound) { return bound.first == size && bound.second < least; });
}

bool races::isSize(Term factor) {
  if (factor->is(Kind::Select))
    return factor->isFixed() && llvm::all_of(factor->arguments.drop_front(), [](Term side) {
             return side->is(Kind::Parameter) || side->range.low > 0;
           });
  return factor->isFixed() && !factor->range.within(boolean) && !factor->is(Kind::Mod) &&
         !factor->is(Kind::BitAnd);
}

void ProblemBuilder::defineProduct(Term product) {
  constexpr int64_t smallBound = 64;
  for (Term factor : product->arguments) {
    noteUnknowns(factor);
    if (!product->isFixed() && isSize(factor) && admits(factor, 1) &&
        assumedPositive.insert(factor).second)
      addFact(terms.nonNegative(terms.add(factor, -1)));
  }
  auto lowOf = [&](Term factor) {
    return assumedPositive.contains(factor) ? std::max<int64_t>(factor->range.low, 1)
                                            : factor->range.low;
  };
  // The bounds of one factor bound the product by multiples of the others.
  for (Term factor : product->arguments) {
    Term rest = terms.factorOut(product, factor).first;
    if (factor->is(Kind::Select)) {
      defineChoice(product, factor->arguments[0], terms.mul(factor->arguments[1], rest),
                   terms.mul(factor->arguments[2], rest));
      continue;
    }
    if (!factor->isIndex() && lowOf(factor) == 0 && factor->range.high > smallBound)
      addFact(implies(terms.zero(factor), terms.zero(product)));
    bool restIsNatural =
        llvm::all_of(factorsOf(rest), [&](Term other) { return lowOf(other) >= 0; });
    Term condition = restIsNatural ? terms.truth(true) : terms.nonNegative(rest);
    if (!restIsNatural && rest->is(Kind::Product))
      continue;
    if (std::abs(lowOf(factor)) <= smallBound)
      addFact(implies(condition, terms.atMost(terms.mul(rest, lowOf(factor)), product)));
    if (std::abs(factor->range.high) <= smallBound)
      addFact(implies(condition, terms.atMost(product, terms.mul(rest, factor->range.high))));
  }
}

void ProblemBuilder::defineQuotient(Term atom) {
  Term dividend = atom->arguments[0], divisor = atom->arguments[1];
  Term quotient = terms.div(dividend, divisor), remainder = terms.mod(dividend, divisor);
  Term isPositive = terms.nonNegative(terms.add(divisor, -1));
  Term meaning =
      terms.all({terms.equal(dividend, terms.add(terms.mul(divisor, quotient), remainder)),
                 terms.less(remainder, divisor)});
  addFact(divisor->isFixed() && admits(divisor, 1) ? terms.all({isPositive, meaning})
                                                   : implies(isPositive, meaning));
  if (atom->is(Kind::Div) || atom->range.within(boolean))
    problem.digits.insert(atom);
  if (atom->is(Kind::Div) && !divisor->isConstant())
    addRadixLemma(divisor, atom);
}

void ProblemBuilder::defineBits(Term atom) {
  Term left = atom->arguments[0], right = atom->arguments[1];
  // Bits that are mixed again and again are a hash, of which nothing useful follows.
  unsigned mixes = 0;
  visitTerms(atom, [&](Term part) {
    mixes += part->is(Kind::BitXor);
    return part->kind <= Kind::Select;
  });
  if (mixes > 1)
    return;
  Term common = terms.bitAnd(left, right);
  if (!atom->is(Kind::BitAnd))
    return addFact(terms.equal(
        atom, terms.sub(terms.add(left, right), terms.mul(common, atom->is(Kind::BitOr) ? 1 : 2))));
  for (Term operand : {left, right})
    addFact(implies(terms.nonNegative(operand),
                    terms.all({terms.nonNegative(atom), terms.atMost(atom, operand)})));
}

/// `term`, which belongs to the site of `atom`, for the thread and the rounds that the atom names.
Term ProblemBuilder::instantiate(Term atom, Term term, Term lastRound) {
  Substitution names;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (!model.block[axis]->isConstant())
      names[model.block[axis]] = atom->arguments[axis];
    if (!model.thread[axis]->isConstant())
      names[model.thread[axis]] = atom->arguments[3 + axis];
  }
  ArrayRef<Term> rounds = atom->arguments.drop_front(6);
  for (auto [depth, round] : llvm::enumerate(rounds))
    names[terms.round(depth)] = lastRound && depth + 1 == rounds.size() ? lastRound : round;
  return terms.substitute(term, names);
}

void ProblemBuilder::defineSite(Term atom) {
  const Site &site = model.sites[atom->value];
  if (site.ceiling)
    addFact(terms.atMost(atom, site.ceiling));
  if (site.perWarp)
    return;
  if (atom->is(Kind::Trips)) {
    if (site.next->has(OnData | Vague))
      return;
    addFact(terms.negate(instantiate(atom, site.next, atom)));
    addFact(terms.any({terms.zero(atom), instantiate(atom, site.next, terms.add(atom, -1))}));
  } else if (Term round = atom->arguments.back(); site.next->is(Kind::Ticket)) {
    defineChoice(atom, terms.zero(round), instantiate(atom, site.initial),
                 instantiate(atom, site.next, terms.add(round, -1)));
  } else if (!site.initial->has(OnData | Vague)) {
    addFact(implies(terms.zero(round), terms.equal(atom, instantiate(atom, site.initial))));
  }
}

Term ProblemBuilder::anyArgumentDiffers(Term first, Term second, size_t count) {
  SmallVector<Term> differences;
  for (auto [left, right] : llvm::zip(first->arguments.take_front(count), second->arguments))
    differences.push_back(terms.differ(left, right));
  return terms.any(differences);
}

/// Lemmas about two atoms of one kind.
void ProblemBuilder::relate(Term first, Term second) {
  if (first->is(Kind::Ticket))
    return relateTickets(first, second);
  if (first->is(Kind::Product))
    return relateProducts(first, second);
  if (first->isIndex()) {
    problem.digits.insert(terms.sub(first, second));
    return;
  }
  bool isData = first->kind >= Kind::Load && first->kind <= Kind::Function;
  if (first->arguments.size() != second->arguments.size() || (isData && !inCore))
    return;
  if (first->is(Kind::Div) || first->is(Kind::Mod)) {
    Term divisor = first->arguments[1];
    if (divisor == second->arguments[1] && first->is(Kind::Div)) {
      problem.digits.insert(terms.sub(first, second));
      if (!divisor->isConstant())
        addRadixLemma(divisor, terms.sub(first, second));
      Term distance = terms.sub(first->arguments[0], second->arguments[0]);
      splitPolynomial(distance, 0);
      // The rounds of a loop with a constant step are a digit too.
      if (distance->rounds)
        noteDigits(distance);
    }
    if (first->is(Kind::Div) && first->arguments[0] == second->arguments[0]) {
      relateQuotients(first, second);
      relateQuotients(second, first);
    }
    if (divisor == second->arguments[1] || divisor->isConstant())
      return;
  }
  if (first->is(Kind::BitXor))
    relateXors(first, second);
  if (first->is(Kind::Pow2) || first->is(Kind::Carried)) {
    relateRising(first, second);
    relateRising(second, first);
  }
  if (Term differ = anyArgumentDiffers(first, second, first->arguments.size()); !differ->equals(1))
    addFact(terms.any({differ, terms.equal(first, second)}));
}

/// `x / 32` is `x / 2 / 16`.
void ProblemBuilder::relateQuotients(Term fine, Term coarse) {
  Term small = fine->arguments[1], large = coarse->arguments[1];
  if (!small->isConstant() || !large->isConstant() || large->value % small->value != 0)
    return;
  int64_t ratio = large->value / small->value;
  Term rest = terms.sub(fine, terms.mul(coarse, ratio));
  addFact(terms.all({terms.nonNegative(rest), terms.less(rest, terms.constant(ratio))}));
}

void ProblemBuilder::relateRising(Term earlier, Term later) {
  Term isEarlier = terms.less(earlier->arguments.back(), later->arguments.back());
  if (earlier->is(Kind::Pow2))
    addFact(implies(terms.all({isEarlier, terms.nonNegative(earlier->arguments[0])}),
                    terms.atMost(terms.mul(earlier, 2), later)));
  else if (const Site &site = model.sites[earlier->value]; site.rises && !site.perWarp)
    addFact(terms.any({anyArgumentDiffers(earlier, later, earlier->arguments.size() - 1),
                       implies(isEarlier, terms.atMost(instantiate(earlier, site.next), later))}));
}

/// Where `b * n + t` is equal for two threads, `b` is too, however that came about.
void ProblemBuilder::relateProducts(Term first, Term second) {
  for (Term radix : first->arguments) {
    if (radix->isIndex() || !llvm::is_contained(second->arguments, radix))
      continue;
    Term left = terms.factorOut(first, radix).first, right = terms.factorOut(second, radix).first;
    bool isPair = left->kind == right->kind && (left->value - right->value) % mirrored == 0;
    bool isDivision = left->is(Kind::Div) || left->is(Kind::Mod);
    if (isPair && (left->isIndex() ||
                   (isDivision && !left->isFixed() && left->arguments[1] == right->arguments[1])))
      addRadixLemma(radix, terms.sub(left, right));
  }
}

/// With one operand in common, `x ^ m` is one to one and its own inverse.
void ProblemBuilder::relateXors(Term first, Term second) {
  for (unsigned i : {0, 1}) {
    for (unsigned j : {0, 1}) {
      Term mine = first->arguments[i], theirs = second->arguments[j];
      Term left = first->arguments[1 - i], right = second->arguments[1 - j];
      Term oneToOne = iff(terms.equal(first, second), terms.equal(left, right));
      if (mine == theirs)
        addFact(terms.all({oneToOne, iff(terms.equal(first, right), terms.equal(second, left))}));
      else if (mine->kind == theirs->kind && !mine->isFixed() && !theirs->isFixed())
        addFact(implies(terms.equal(mine, theirs), oneToOne));
      else
        continue;
      noteDigits(terms.sub(left, right));
    }
  }
}

const Event *ProblemBuilder::counterUpdateOf(Term ticket) {
  const Site &site = model.sites[ticket->value];
  const Event *event = site.bump ? model.eventAt(*site.bump) : nullptr;
  return event && event->loops.size() == site.depth ? event : nullptr;
}

/// The ranges that one counter hands out do not overlap, unless it is set back in between.
void ProblemBuilder::relateTickets(Term first, Term second) {
  const Event *one = counterUpdateOf(first), *other = counterUpdateOf(second);
  if (!one || !other || one->buffer != other->buffer || one->direction != other->direction ||
      one->footprint.rows.size() != other->footprint.rows.size())
    return;
  bool isReset = false;
  for (const Event &event : model.events) {
    if (event.buffer != one->buffer || !event.writes() || event.direction == one->direction ||
        event.rewritesVector)
      continue;
    Term offset = event.footprint.offset, counter = one->footprint.offset;
    if (offset->isConstant() && counter->isConstant() &&
        (offset->value >= counter->value + one->footprint.size ||
         counter->value >= offset->value + event.footprint.size))
      continue;
    if (event.update || (event.kind != AccessKind::Write && event.kind != AccessKind::AtomicWrite))
      return;
    auto [earliest, latest] = std::minmax(one->order, other->order);
    auto sharesLoop = [&](const Event *update) {
      return !event.loops.empty() && !update->loops.empty() && event.loops[0] == update->loops[0];
    };
    isReset |=
        (event.order > earliest && event.order < latest) || sharesLoop(one) || sharesLoop(other);
  }

  auto differs = [&](Term left, Term right) {
    return terms.differ(instantiate(first, left), instantiate(second, right));
  };
  SmallVector<Term> cases{differs(one->footprint.offset, other->footprint.offset)};
  for (auto [left, right] : llvm::zip(one->footprint.rows, other->footprint.rows))
    cases.push_back(differs(left, right));
  if (isReset || model.buffers[one->buffer].space == Space::Threadgroup)
    cases.push_back(anyArgumentDiffers(first, second, 3));
  if (isReset)
    cases.push_back(differs(one->phase.block, other->phase.block));
  if (first->value == second->value)
    cases.push_back(terms.negate(anyArgumentDiffers(first, second, first->arguments.size())));
  for (auto [ticket, update, theirs] :
       {std::tuple(first, one, second), std::tuple(second, other, first)}) {
    Term end = terms.add(ticket, instantiate(ticket, model.sites[ticket->value].amount));
    cases.push_back(one->direction > 0 ? terms.atMost(end, theirs) : terms.atMost(theirs, end));
    // A bounded counter hands out nothing once it is full.
    for (Term condition : conjunctsOf(update->guard))
      if (condition = instantiate(ticket, condition); model.mentions(condition, ticket))
        cases.push_back(terms.negate(condition));
  }
  addFact(terms.any(cases));
}

void ProblemBuilder::addRadixLemma(Term radix, Term digit) {
  Polynomial polynomial(digit);
  if (polynomial.parts.empty())
    return;
  int64_t content = polynomial.content() * (polynomial.parts[0].second < 0 ? -1 : 1);
  for (auto &[part, weight] : polynomial.parts)
    weight /= content;
  for (int64_t shift : {int64_t{0}, llvm::divideFloorSigned(polynomial.constant, content)}) {
    polynomial.constant = shift;
    digit = terms.sum(polynomial);
    if (radixLemmas.size() >= maxRadixLemmas || !radixLemmas.insert({radix, digit}).second)
      continue;
    Term scaled = terms.mul(radix, digit), one = terms.constant(1);
    addFact(terms.any({terms.all({terms.zero(digit), terms.zero(scaled)}),
                       terms.all({terms.atMost(one, digit), terms.atMost(radix, scaled)}),
                       terms.all({terms.less(digit, terms.constant(0)),
                                  terms.atMost(scaled, terms.mul(radix, -1))}),
                       terms.less(radix, terms.constant(0))}));
  }
}

/// Splits on every factor that can be a radix, and then splits the digits and the remainders.
void ProblemBuilder::splitPolynomial(Term polynomial, unsigned depth) {
  constexpr unsigned maxDepth = 4;
  unsigned &least = split.try_emplace(polynomial, maxDepth).first->second;
  if (depth >= least || radixLemmas.size() >= maxRadixLemmas)
    return;
  least = depth;
  llvm::SmallSetVector<Term, 4> radices;
  for (auto [part, weight] : Polynomial(polynomial).parts)
    if (part->is(Kind::Product))
      for (Term factor : part->arguments)
        if (!factor->isIndex() && !factor->range.within(boolean))
          radices.insert(factor);
  // A factor that differs between the threads is a digit, if anything else can be the radix.
  if (llvm::any_of(radices, [](Term factor) { return !factor->has(WithinBlock); }))
    radices.remove_if([](Term factor) { return factor->has(WithinBlock); });
  for (Term radix : radices) {
    auto [digit, rest] = terms.factorOut(polynomial, radix);
    addRadixLemma(radix, digit);
    // The radix may be a sum, as in `y * (width - 2) + x`.
    for (auto [part, weight] : Polynomial(digit).parts) {
      Term whole = terms.factorOut(polynomial, part).first;
      if (!part->isFixed() && whole->is(Kind::Sum) && whole->isFixed()) {
        Polynomial factors(whole);
        int64_t sign = factors.weightOf(radix) < 0 ? -1 : 1;
        addRadixLemma(terms.mul(whole, sign), digit);
        break;
      }
    }
    if (inCore) {
      noteDigits(digit);
      noteDigits(rest);
    }
    splitPolynomial(digit, depth + 1);
    splitPolynomial(rest, depth + 1);
  }
}

/// Each weight is tried as a constant radix.
void ProblemBuilder::noteDigits(Term polynomial) {
  auto [known, isNew] = model.digits.try_emplace(polynomial);
  SmallVector<Term, 0> &digits = known->second;
  if (!isNew)
    return problem.digits.insert_range(digits);
  Polynomial whole(polynomial);
  for (auto [leader, radix] : whole.parts) {
    Polynomial digit;
    for (auto [atom, weight] : whole.parts)
      if (weight % radix == 0)
        digit.parts.emplace_back(atom, weight / radix);
    if (digit.parts.size() < whole.parts.size())
      digits.push_back(terms.mul(terms.sum(digit), digit.parts[0].second < 0 ? -1 : 1));
  }
  problem.digits.insert_range(digits);
}

void ProblemBuilder::splitDigits(Term predicate, bool constantRadices) {
  visitTerms(predicate, [&](Term part) {
    if (!part->isPredicate() || part->is(Kind::All) || part->is(Kind::Any))
      return part->isPredicate();
    Term compared = part->arguments[0];
    comparisons.push_back(compared);
    splitPolynomial(compared, 0);
    if (constantRadices || part->is(Kind::Zero))
      noteDigits(compared);
    return false;
  });
}

/// From `i < w * h` follows `i / w < h`.
void ProblemBuilder::boundQuotients() {
  for (Term quotient : SmallVector<Term>(families[{Kind::Div, 0}])) {
    Term divisor = quotient->arguments[1];
    if (divisor->isConstant() || divisor->is(Kind::Sum))
      continue;
    for (Term compared : comparisons) {
      Term digit = terms.factorOut(compared, divisor).first;
      for (int64_t sign : {1, -1})
        if (!digit->isConstant() && digit->isFixed())
          addRadixLemma(divisor, terms.add(digit, terms.mul(quotient, sign)));
    }
  }
}

Problem ProblemBuilder::build(Term core, Term context) {
  for (Term condition : conjunctsOf(context))
    upperBounds.append(upperBoundsIn(model, condition));
  addFact(core);
  splitDigits(core, true);
  defineUnknowns();
  inCore = false;
  addFact(context);
  splitDigits(context, false);
  defineUnknowns();
  boundQuotients();
  defineUnknowns();
  for (Term digit : problem.digits)
    noteUnknowns(digit);
  return std::move(problem);
}

Problem races::buildProblem(Model &model, Term core, Term context) {
  return ProblemBuilder(model).build(core, context);
}
