// The normal forms of division, bit operations, selections and predicates.

#include "Terms.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace kerf::races;
using llvm::divideFloorSigned;

static bool byAge(Term left, Term right) { return left->id < right->id; }

/// `quotient` and `rest` such that `dividend` is `quotient * divisor + rest`, where the quotient
/// takes the parts that are plainly multiples.
std::pair<Term, Term> Terms::splitMultiples(Term dividend, Term divisor) {
  if (!divisor->isConstant())
    return divisor->is(Kind::Sum) ? std::pair(constant(0), dividend) : factorOut(dividend, divisor);
  Polynomial whole(dividend), quotient, rest;
  quotient.constant = divideFloorSigned(whole.constant, divisor->value);
  rest.constant = llvm::mod(whole.constant, divisor->value);
  for (auto [part, weight] : whole.parts) {
    if (weight % divisor->value == 0)
      quotient.parts.emplace_back(part, weight / divisor->value);
    else
      rest.parts.emplace_back(part, weight);
  }
  return {sum(std::move(quotient)), sum(std::move(rest))};
}

/// Whether the term is its own remainder.
static bool isBelow(Term term, Term divisor) {
  return term->equals(0) || (term->range.low >= 0 && term->range.high < divisor->range.low) ||
         ((term->is(Kind::Thread) || term->is(Kind::Block) || term->is(Kind::Mod)) &&
          term->arguments.back() == divisor);
}

Term Terms::div(Term dividend, Term divisor) {
  if (divisor->range.high <= 0)
    return function("div", {dividend, divisor});
  auto [quotient, rest] = splitMultiples(dividend, divisor);
  if (isBelow(rest, divisor))
    return quotient;
  if (rest->is(Kind::Div) && !rest->arguments[1]->is(Kind::Sum) && !divisor->is(Kind::Sum) &&
      rest->arguments[1]->isConstant() == divisor->isConstant())
    return add(quotient, div(rest->arguments[0], mul(rest->arguments[1], divisor)));

  Range range = rest->range | Range{0, 0};
  int64_t least = std::max<int64_t>(divisor->range.low, 1);
  if (range.low != -Range::infinity)
    range.low = divideFloorSigned(range.low, least);
  if (range.high != Range::infinity)
    range.high /= least;
  bool perWarp = rest == flatThread && divisor->isConstant() && divisor->value % warpSize == 0;
  return add(quotient, atom(Kind::Div, 0, {rest, divisor}, range, perWarp ? PerWarp : 0U));
}

/// A power has the parity of its base, so `y * y + y` is even.
static bool hasFixedParity(Term term) {
  SmallVector<SmallVector<Term, 4>> odd;
  for (auto [part, weight] : Polynomial(term).parts) {
    SmallVector<Term, 4> bases = factorsOf(part);
    bases.erase(llvm::unique(bases), bases.end());
    if (weight % 2 != 0)
      odd.push_back(bases);
  }
  return llvm::all_of(odd, [&](const auto &bases) { return llvm::count(odd, bases) % 2 == 0; });
}

/// Whether their exclusive or mixes two positions, as the layout of a tile may.
static bool isSwizzle(Term left, Term right) {
  return !left->isFixed() && !right->isFixed() &&
         !((left->traits | right->traits) & (OnData | Vague | HoldsAddress | Wraps));
}

Term Terms::mod(Term dividend, Term divisor) {
  if (divisor->range.high <= 0)
    return function("mod", {dividend, divisor});
  Term rest = splitMultiples(dividend, divisor).second;
  if (isBelow(rest, divisor))
    return rest;
  if (rest->is(Kind::BitXor) && isSwizzle(rest->arguments[0], rest->arguments[1]) &&
      divisor->isConstant() && llvm::isPowerOf2_64(divisor->value))
    return bitXor(mod(rest->arguments[0], divisor), mod(rest->arguments[1], divisor));
  if (divisor->equals(2) && hasFixedParity(rest))
    return constant(Polynomial(rest).constant);
  Range range = natural;
  if (divisor->range.high != Range::infinity)
    range.high = divisor->range.high - 1;
  if (rest->range.low >= 0)
    range.high = std::min(range.high, rest->range.high);
  return atom(Kind::Mod, 0, {rest, divisor}, range);
}

Term Terms::difference(Term left, Term right) {
  for (auto [part, weight] : Polynomial(right).parts) {
    for (Term factor : factorsOf(part)) {
      Term divisor = factor->is(Kind::Div) ? factorOut(right, factor).first : nullptr;
      if (divisor && !left->isFixed() && !left->has(HoldsAddress) && divisor->range.high > 1 &&
          !mayBeNegative(divisor) && mul(div(left, divisor), divisor) == right)
        return mod(left, divisor);
    }
  }
  return sub(left, right);
}

Term Terms::recombine(Term term) {
  Polynomial polynomial(term);
  for (auto [part, weight] : polynomial.parts) {
    for (Term factor : factorsOf(part)) {
      if (!factor->is(Kind::Mod))
        continue;
      Term dividend = factor->arguments[0], divisor = factor->arguments[1];
      auto [scale, rest] = factorOut(term, factor);
      Term others = sub(rest, mul(scale, mul(divisor, div(dividend, divisor))));
      if (Polynomial(others).parts.size() < Polynomial(rest).parts.size())
        return recombine(add(others, mul(scale, dividend)));
    }
  }
  return term;
}

Term Terms::pow2(Term exponent) {
  constexpr int64_t largest = 60;
  auto power = [&](int64_t bits) {
    return bits > largest ? Range::infinity : int64_t{1} << std::max<int64_t>(bits, 0);
  };
  // A constant factor comes out only where what is left cannot be a fraction.
  if (exponent->is(Kind::Sum) && exponent->value > 0 && exponent->value <= largest) {
    Term rest = add(exponent, -exponent->value);
    if (!mayBeNegative(rest))
      return mul(pow2(rest), power(exponent->value));
  }
  return atom(Kind::Pow2, 0, exponent,
              {power(std::min(exponent->range.low, largest)), power(exponent->range.high)});
}

Term Terms::min(Term left, Term right) {
  Range gap = sub(right, left)->range;
  if (gap.low >= 0 || gap.high <= 0)
    return gap.low >= 0 ? left : right;
  return commutative(
      Kind::Min, left, right,
      {std::min(left->range.low, right->range.low), std::min(left->range.high, right->range.high)});
}

Term Terms::max(Term left, Term right) {
  Range gap = sub(right, left)->range;
  if (gap.low >= 0 || gap.high <= 0)
    return gap.low >= 0 ? right : left;
  return commutative(
      Kind::Max, left, right,
      {std::max(left->range.low, right->range.low), std::max(left->range.high, right->range.high)});
}

Term Terms::commutative(Kind kind, Term left, Term right, Range range) {
  if (byAge(right, left))
    std::swap(left, right);
  return atom(kind, 0, {left, right}, range);
}

/// Whether it is a power of two, or else has been shifted down to zero.
static bool isPowerOfTwo(Term term) {
  Polynomial polynomial(term);
  if (polynomial.parts.empty())
    return polynomial.constant > 0 && llvm::isPowerOf2_64(polynomial.constant);
  if (polynomial.constant != 0 || polynomial.parts.size() != 1)
    return false;
  auto [part, weight] = polynomial.parts[0];
  return weight > 0 && llvm::isPowerOf2_64(weight) &&
         llvm::all_of(factorsOf(part), [](Term factor) {
           return factor->is(Kind::Pow2) ||
                  (factor->is(Kind::Div) && llvm::all_of(factor->arguments, isPowerOfTwo));
         });
}

/// A size of which `size - 1` serves as a mask is taken to be a power of two.
static bool isMaskOfSize(Term mask) {
  return mask->is(Kind::Sum) && mask->value == -1 && mask->weights.size() == 1 &&
         mask->weights[0] > 0 && llvm::isPowerOf2_64(mask->weights[0]) &&
         !mask->has(Varying | OnData | Vague);
}

/// Whether `low` fits into bits that are always clear in `high`.
static bool fitsBelow(Term low, Term high) {
  Polynomial polynomial(high);
  int64_t multiple = std::gcd(polynomial.content(), polynomial.constant);
  return low->range.low >= 0 && (multiple == 0 || low->range.high < (multiple & -multiple));
}

Term Terms::bitAnd(Term left, Term right) {
  if (left == right)
    return left;
  if (fitsBelow(left, right) || fitsBelow(right, left))
    return constant(0);
  if (left->range.within(boolean) && right->range.within(boolean))
    return all({nonZero(left), nonZero(right)});
  if (left->isConstant())
    std::swap(left, right);
  if (left->isConstant())
    return constant(left->value & right->value);

  // Each run of ones in a mask is a digit of the other operand.
  constexpr int maxEdges = 6;
  auto mask = static_cast<uint64_t>(right->value);
  uint64_t edges = mask ^ mask << 1;
  if (right->isConstant() && llvm::popcount(edges) <= maxEdges) {
    auto nextEdge = [&] {
      auto bit = static_cast<int64_t>(edges & -edges);
      edges &= edges - 1;
      return bit;
    };
    Term result = constant(0);
    while (edges) {
      int64_t first = nextEdge(), end = nextEdge();
      Term digit = div(left, constant(first));
      result = add(result, mul(end ? mod(digit, constant(end / first)) : digit, first));
    }
    return result;
  }
  for (auto [value, other] : {std::pair(left, right), std::pair(right, left)}) {
    // `n & (n - 1)` asks whether it is a power of two.
    if (other->isConstant() || sub(value, other)->isConstant())
      continue;
    if (isPowerOfTwo(add(other, 1)) || isMaskOfSize(other))
      return mod(value, add(other, 1));
    if (isPowerOfTwo(mul(other, -1)))
      return mul(div(value, mul(other, -1)), mul(other, -1));
  }
  // The bits below a power of two that divides one operand do not count.
  for (auto [value, other] : {std::pair(left, right), std::pair(right, left)}) {
    Polynomial multiple(other);
    for (Term unit :
         multiple.parts.empty() ? SmallVector<Term, 4>() : factorsOf(multiple.parts[0].first)) {
      auto [mask, rest] = factorOut(other, unit);
      if (unit->is(Kind::Pow2) && rest->equals(0) && (mask->isConstant() || isBelow(value, unit)))
        return mul(bitAnd(div(value, unit), mask), unit);
    }
  }
  Range range;
  for (Term operand : {left, right})
    if (operand->range.low >= 0)
      range = {0, std::min(range.high, operand->range.high)};
  return commutative(Kind::BitAnd, left, right, range);
}

/// The bounds of a value that has no bits but those of its operands.
static Range unionOfBits(Term left, Term right) {
  Range both = left->range | right->range;
  if (both.low < 0)
    return {};
  return {0, both.high == Range::infinity
                 ? both.high
                 : static_cast<int64_t>(llvm::NextPowerOf2(both.high)) - 1};
}

Term Terms::bitOr(Term left, Term right) {
  if (left->range.within(boolean) && right->range.within(boolean))
    return any({nonZero(left), nonZero(right)});
  Term common = bitAnd(left, right);
  if (common->isConstant() || left == right)
    return sub(add(left, right), common);
  return commutative(Kind::BitOr, left, right, unionOfBits(left, right));
}

Term Terms::bitXor(Term left, Term right) {
  for (auto [value, other] : {std::pair(left, right), std::pair(right, left)}) {
    if (other->equals(1) && value->range.within(boolean))
      return sub(other, value);
    if (value->is(Kind::BitXor) && llvm::is_contained(value->arguments, other))
      return value->arguments[value->arguments[0] == other];
  }
  Term common = bitAnd(left, right);
  if (common->isConstant() || left == right)
    return sub(add(left, right), mul(common, 2));
  if (isSwizzle(left, right) && left->range.within(boolean) && right->range.within(boolean))
    return mod(add(left, right), constant(2));
  // A swizzle changes one digit of the other operand, and leaves the bits above and below it.
  for (auto [value, key] : {std::pair(left, right), std::pair(right, left)}) {
    constexpr int64_t largestKey = 1 << 12;
    if (!isSwizzle(value, key) || !key->range.within({0, largestKey}))
      continue;
    Polynomial multiples(key);
    int64_t content = std::gcd(multiples.content(), multiples.constant);
    Term unit = constant(content & -content), narrow = div(key, unit);
    Term digit = mod(div(value, unit), constant(unionOfBits(narrow, narrow).high + 1));
    if (narrow->range.low >= 0 && (digit != value || narrow != key) &&
        digit->range.high < std::max(value->range.high, key->range.high))
      return add(value, mul(unit, sub(bitXor(digit, narrow), digit)));
  }
  return commutative(Kind::BitXor, left, right, unionOfBits(left, right));
}

Term Terms::select(Term condition, Term whenTrue, Term whenFalse) {
  if (condition->equals(1) || whenTrue == whenFalse || whenFalse->is(Kind::Undefined))
    return whenTrue;
  if (condition->equals(0) || whenTrue->is(Kind::Undefined))
    return whenFalse;
  auto isTruth = [](Term term) {
    return term->isPredicate() || term->equals(0) || term->equals(1);
  };
  if (whenTrue->equals(1) && isTruth(whenFalse))
    return any({condition, whenFalse});
  if (isTruth(whenTrue) && isTruth(whenFalse))
    return any({all({condition, whenTrue}), all({negate(condition), whenFalse})});

  // What both sides share, such as a buffer's address, stands outside.
  Polynomial first(whenTrue), second(whenFalse), shared;
  for (auto part : first.parts)
    if (llvm::is_contained(second.parts, part))
      shared.parts.push_back(part);
  if (!shared.parts.empty()) {
    shared.constant = std::min(first.constant, second.constant);
    Term common = sum(std::move(shared));
    return add(common, select(condition, sub(whenTrue, common), sub(whenFalse, common)));
  }
  return atom(Kind::Select, 0, {condition, whenTrue, whenFalse},
              whenTrue->range | whenFalse->range);
}

Term Terms::nonNegative(Term term) {
  if (term->range.low >= 0 || term->range.high < 0)
    return truth(term->range.low >= 0);
  Polynomial polynomial(term);
  int64_t content = polynomial.content();
  polynomial.constant = divideFloorSigned(polynomial.constant, content);
  for (auto &[part, weight] : polynomial.parts)
    weight /= content;
  if (auto [part, weight] = polynomial.parts[0];
      polynomial.parts.size() == 1 && part->isPredicate())
    return weight > 0 ? part : negate(part);
  return atom(Kind::NonNegative, 0, sum(std::move(polynomial)), boolean);
}

Term Terms::zero(Term term) {
  if (term->range.low >= 0 || term->range.high <= 0)
    return nonNegative(term->range.low >= 0 ? mul(term, -1) : term);
  Polynomial polynomial(term);
  int64_t content = polynomial.content() * (polynomial.parts[0].second < 0 ? -1 : 1);
  if (polynomial.constant % content != 0)
    return truth(false);
  polynomial.constant /= content;
  for (auto &[part, weight] : polynomial.parts)
    weight /= content;
  return atom(Kind::Zero, 0, sum(std::move(polynomial)), boolean);
}

Term Terms::nonZero(Term term) { return term->isPredicate() ? term : negate(zero(term)); }

Term Terms::negate(Term predicate) {
  if (Term known = negations.lookup(predicate))
    return known;
  Term result = nullptr;
  if (predicate->is(Kind::NonNegative)) {
    result = nonNegative(add(mul(predicate->arguments[0], -1), -1));
  } else if (predicate->is(Kind::Zero) || predicate->is(Kind::NonZero)) {
    result = atom(predicate->is(Kind::Zero) ? Kind::NonZero : Kind::Zero, 0, predicate->arguments,
                  boolean);
  } else if (predicate->isPredicate()) {
    SmallVector<Term> opposites;
    for (Term argument : predicate->arguments)
      opposites.push_back(negate(argument));
    result = connect(predicate->is(Kind::All) ? Kind::Any : Kind::All, opposites);
  } else {
    result = zero(predicate);
  }
  return negations[predicate] = result;
}

Term Terms::connect(Kind kind, ArrayRef<Term> predicates) {
  bool neutral = kind == Kind::All;
  SmallVector<Term> flat;
  for (Term predicate : predicates) {
    if (predicate->equals(!neutral))
      return predicate;
    if (predicate->is(kind))
      llvm::append_range(flat, predicate->arguments);
    else if (!predicate->isConstant())
      flat.push_back(predicate);
  }
  llvm::sort(flat, byAge);
  flat.erase(llvm::unique(flat), flat.end());
  if (flat.size() <= 1)
    return flat.empty() ? truth(neutral) : flat[0];
  auto isListed = [&](Term predicate) { return llvm::binary_search(flat, predicate, byAge); };
  for (Term predicate : flat) {
    Term opposite = negate(predicate);
    if (opposite->is(kind) ? llvm::all_of(opposite->arguments, isListed) : isListed(opposite))
      return truth(!neutral);
  }
  return atom(kind, 0, flat, boolean);
}
