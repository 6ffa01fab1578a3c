#include "Layouts.h"
#include "Bounds.h"
#include "PairFacts.h"
#include "Problem.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <numeric>

using namespace kerf;
using namespace kerf::races;

/// Nobody would assert more.
static constexpr size_t maxConditions = 6;
/// A shorter constant stride may well be that of windows.
static constexpr int64_t shortestRow = 16;

namespace {

using Conditions = SmallVector<Term>;

/// That `unit * (value - lowest + width) <= room`, where `lowest` is the same for all the events.
struct Fit {
  Term value, unit;
  int64_t width;
  /// Null where nothing comes after.
  Term room;
};

class LayoutFinder {
public:
  LayoutFinder(Model &model, Prover &prover, const Digits &digits, const Triple &tile)
      : model(model), terms(model.terms), prover(prover), digits(digits), events(digits.events) {
    for (const Event &event : events)
      bounds.emplace_back(model, event, tile);
  }
  bool assumeSizes(Term stated);
  std::optional<Conditions> run(Splitting splitting);

  /// The digits are windows, or no ordinary sizes keep them apart.
  bool overlaps = false;

private:
  bool holds(size_t event, Term predicate) {
    return prover.holdsAt(events[event], predicate, given);
  }
  Term keyIn(Term value) const;
  Term boundByLength(const Event &event, Term value);
  Term lowestOf(ArrayRef<Fit> fits, Conditions &conditions);
  std::optional<Conditions> inWholeGrains(size_t event, const Fit &fit);
  std::optional<Conditions> uniformly(size_t event, const Fit &fit);
  bool isPlausible(const Event &event, Term condition);
  bool isWindow(size_t event, const Fit &fit);
  std::optional<Conditions> conditionsOf(SmallVector<Fit> fits);
  std::optional<Conditions> ofPlanes(size_t place);
  int64_t widthAt(size_t place, size_t event) const {
    return place == 0 ? events[event].footprint.size : 1;
  }

  Model &model;
  Terms &terms;
  Prover &prover;
  const Digits &digits;
  ArrayRef<Event> events;
  SmallVector<Bounds> bounds;
  Term given = nullptr;
};

} // namespace

/// What multiplies an index is positive, and what is added to one is not negative. Fails if a guard
/// provides for the opposite.
bool LayoutFinder::assumeSizes(Term stated) {
  llvm::SmallMapVector<Term, int64_t, 8> least;
  for (const Event &event : events) {
    for (auto [part, weight] : Polynomial(event.footprint.offset).parts) {
      for (Term factor : factorsOf(part)) {
        if (isSize(factor) && (!part->isFixed() || weight > 0))
          least[factor] = std::max<int64_t>(least[factor], !part->isFixed());
      }
    }
  }
  SmallVector<Term> facts{stated};
  for (auto [size, bound] : least)
    facts.push_back(terms.atMost(terms.constant(bound), size));
  given = terms.all(facts);
  return llvm::all_of(events, [&](const Event &event) {
    return llvm::none_of(upperBoundsIn(model, event.guard), [&](auto bound) {
      return least.contains(bound.first) && bound.second < least[bound.first];
    });
  });
}

/// The element of an input that alone picks the digit, as `label[i]` does in `i * n + label[i]`.
Term LayoutFinder::keyIn(Term value) const {
  Polynomial varying(varyingPartOf(terms, value));
  bool isKey = varying.parts.size() == 1 && varying.parts[0].second > 0 &&
               isInputElement(model, varying.parts[0].first);
  return isKey ? varying.parts[0].first : nullptr;
}

/// A bound from above that an element of an input gives, as in `t < length[row]`; or null.
Term LayoutFinder::boundByLength(const Event &event, Term value) {
  for (Term condition : conjunctsOf(event.guard)) {
    if (!condition->is(Kind::NonNegative))
      continue;
    for (auto [length, weight] : Polynomial(condition->arguments[0]).parts) {
      if (weight < 0 || !isInputElement(model, length))
        continue;
      Term standIn = terms.atom(Kind::Parameter, length->value, {}, length->range, OnParameter);
      Substitution there{{length, standIn}}, back{{standIn, length}};
      Point point{.guard = terms.substitute(event.guard, there), .facts = event.facts};
      if (Term bound = Bounds(model, point, {}).above(value))
        return terms.substitute(bound, back);
    }
  }
  return nullptr;
}

/// A bound from below on all the values, or null.
Term LayoutFinder::lowestOf(ArrayRef<Fit> fits, Conditions &conditions) {
  SmallVector<Term> own;
  for (auto [index, fit] : llvm::enumerate(fits)) {
    Term low = bounds[index].below(fit.value);
    if (Term key = keyIn(fit.value); key && !low) {
      conditions.push_back(terms.nonNegative(key));
      low = terms.sub(fit.value, varyingPartOf(terms, fit.value));
    }
    if (!low)
      return nullptr;
    own.push_back(low);
  }
  // A guard that only some are under, such as that of a last partial vector, starts no row.
  if (llvm::any_of(own, [&](Term low) { return !terms.sub(low, own[0])->isConstant(); })) {
    Bounds anywhere(model, {.guard = terms.truth(true), .facts = terms.truth(true)}, {});
    for (auto [low, fit] : llvm::zip(own, fits))
      if (Term unguarded = anywhere.below(fit.value))
        low = unguarded;
  }
  Term lowest = own[0];
  for (Term low : own) {
    Polynomial below(terms.sub(low, lowest));
    below.constant = std::min<int64_t>(below.constant, 0);
    llvm::erase_if(below.parts, [](auto part) { return part.second > 0; });
    lowest = terms.add(lowest, terms.sum(below));
  }
  for (auto [index, low] : llvm::enumerate(own))
    if (!holds(index, terms.atMost(lowest, low)))
      return nullptr;
  return lowest;
}

/// Where a guard bounds only the start of each vector or tile, as in `4 * x < width`, the last one
/// fits if the room is a whole number of them.
std::optional<Conditions> LayoutFinder::inWholeGrains(size_t event, const Fit &fit) {
  Polynomial value(terms.mul(fit.value, fit.unit)), varying(varyingPartOf(terms, terms.sum(value)));
  int64_t width = fit.width * fit.unit->value;
  llvm::sort(varying.parts, [](auto a, auto b) { return a.second > b.second; });
  for (int64_t grain : llvm::make_second_range(varying.parts)) {
    if (grain < width)
      break;
    Polynomial multiples = varying;
    llvm::erase_if(multiples.parts, [&](auto part) { return part.second % grain != 0; });
    Term start = terms.sum(multiples), last = bounds[event].above(start);
    Term reach = bounds[event].above(terms.sub(terms.sum(value), start));
    if (!last || !reach || !reach->isConstant() || reach->value + width > grain ||
        Polynomial(last).content() % grain == 0)
      continue;
    Polynomial room(fit.room);
    Term common = terms.constant(std::gcd(grain, std::gcd(room.content(), room.constant)));
    Term remainder =
        terms.mod(terms.div(fit.room, common), terms.div(terms.constant(grain), common));
    return Conditions{terms.less(last, fit.room), terms.zero(remainder)};
  }
  return std::nullopt;
}

/// What makes `fit` hold in every thread, whose value starts at 0.
std::optional<Conditions> LayoutFinder::uniformly(size_t event, const Fit &fit) {
  auto fits = [&](Term value) {
    return terms.atMost(terms.mul(fit.unit, terms.add(value, fit.width)), fit.room);
  };
  Term greatest = bounds[event].above(fit.value);
  if (greatest && fits(greatest)->equals(1))
    return Conditions();
  if (holds(event, fits(fit.value)))
    return Conditions();
  if (!greatest) {
    Term byData = keyIn(fit.value) ? fit.value : boundByLength(events[event], fit.value);
    return byData ? std::optional(Conditions{fits(byData)}) : std::nullopt;
  }
  Term plain = fits(greatest);
  bool asksForSpare = !plain->is(Kind::NonNegative) || Polynomial(plain->arguments[0]).constant < 0;
  if (asksForSpare && fit.unit->isConstant())
    if (std::optional<Conditions> whole = inWholeGrains(event, fit))
      return whole;
  return Conditions{plain};
}

/// Whether ordinary sizes can meet it: `w * h <= w` and `n <= n / 2` need a size of 1 or 0.
bool LayoutFinder::isPlausible(const Event &event, Term condition) {
  if (!condition->is(Kind::NonNegative))
    return false;
  Polynomial compared(condition->arguments[0]);
  auto isOutgrown = [&](std::pair<Term, int64_t> room) {
    return room.second < 0 ||
           llvm::any_of(
               compared.parts,
               [&](auto part) {
                 return part.second < 0 && exactQuotient(terms, part.first, room.first);
               });
  };
  if (llvm::any_of(compared.parts, [](auto part) { return part.second > 0; }) &&
      llvm::all_of(compared.parts, isOutgrown))
    return false;
  SmallVector<Term> ordinary{given};
  visitTerms(condition, [&](Term term) {
    if (isSize(term) && term->kind >= Kind::BlockDim)
      ordinary.push_back(terms.atMost(terms.constant(2), term));
    return term->kind < Kind::Thread;
  });
  // Where both sides of a test on sizes make one store, as in kerf's own output, that test is not
  // what the store relies on.
  auto isOtherSide = [&](const Event &other) {
    return other.buffer == event.buffer && other.footprint.offset == event.footprint.offset &&
           terms
               .all({fixedConditionsOf(terms, other.guard), fixedConditionsOf(terms, event.guard)})
               ->equals(0);
  };
  Event ordinarily = event;
  if (!event.update && llvm::any_of(model.events, isOtherSide))
    ordinarily.guard =
        terms.all(llvm::filter_to_vector(conjunctsOf(event.guard), std::not_fn(&Node::isFixed)));
  return !prover.holdsAt(ordinarily, terms.negate(condition), terms.all(ordinary));
}

/// The windows of pooling and convolution show in a shift by padding, or in a range check on the
/// sum of a window's start and a position in it.
bool LayoutFinder::isWindow(size_t event, const Fit &fit) {
  Term guard = events[event].guard;
  auto dividesStride = [&](Term factor) {
    return llvm::any_of(llvm::seq(digits.size()),
                        [&](size_t place) { return model.mentions(digits[place].stride, factor); });
  };
  for (auto [part, weight] : Polynomial(digits.shift).parts)
    for (Term factor : factorsOf(part))
      if (weight < 0 && factor->has(OnParameter) && !dividesStride(factor) &&
          !model.mentions(guard, factor))
        return true;

  // In `if (block * n + thread < total)`, the threads are a row and no window.
  Polynomial position(varyingPartOf(terms, fit.value));
  Term greatest = bounds[event].above(fit.value);
  if (greatest && !greatest->has(OnParameter) && !fit.value->rounds &&
      llvm::all_of(position.parts, [](auto part) { return !part.first->is(Kind::Mod); }))
    return false;
  bool isChecked = false;
  visitTerms(guard, [&](Term term) {
    Polynomial sum(term);
    for (auto [within, step] : position.parts) {
      for (auto [start, weight] : sum.parts) {
        bool isStart = !position.weightOf(start) && llvm::any_of(factorsOf(start), [&](Term size) {
          return size->is(Kind::Parameter) && model.mentions(fit.room, size);
        });
        isChecked |= isStart && sum.weightOf(within) &&
                     ((sum.weightOf(within) > 0) == (step > 0)) == (weight > 0);
      }
    }
    return !isChecked;
  });
  return isChecked;
}

std::optional<Conditions> LayoutFinder::conditionsOf(SmallVector<Fit> fits) {
  Conditions conditions;
  auto giveUp = [&] {
    for (auto [event, fit] : llvm::enumerate(fits))
      overlaps = overlaps || (fit.room && isWindow(event, fit));
    return std::nullopt;
  };
  Term lowest = lowestOf(fits, conditions);
  if (!lowest)
    return giveUp();
  for (auto [event, fit] : llvm::enumerate(fits)) {
    fit.value = terms.sub(fit.value, lowest);
    std::optional<Conditions> own = fit.room ? uniformly(event, fit) : Conditions();
    if (!own)
      return giveUp();
    for (Term condition : *own) {
      if (llvm::is_contained(conditions, condition) || holds(event, condition))
        continue;
      if (!isPlausible(events[event], condition) || isWindow(event, fit)) {
        overlaps = true;
        return std::nullopt;
      }
      conditions.push_back(condition);
    }
  }
  return conditions;
}

/// That each plane ends before the next begins.
std::optional<Conditions> LayoutFinder::ofPlanes(size_t place) {
  SmallVector<Term> planes = digits.planesOf(place);
  if (!planes[0])
    return Conditions();
  SmallVector<Fit> fits;
  for (auto [event, plane] : llvm::enumerate(planes)) {
    Term room = nullptr;
    for (Term other : planes)
      if (Term gap = terms.sub(other, plane);
          other != plane && !mayBeNegative(gap) && (!room || !mayBeNegative(terms.sub(room, gap))))
        room = gap;
    fits.push_back({terms.sub(digits[place].digits[event], plane), terms.constant(1),
                    widthAt(place, event), room});
  }
  return conditionsOf(fits);
}

/// Divides both by what they have in common.
static std::pair<Term, Term> inLowestTerms(Terms &terms, Term stride, Term next) {
  Polynomial own(stride);
  Term content = terms.constant(std::gcd(own.content(), own.constant));
  Term primitive = terms.div(stride, content);
  for (Term factor : factorsOf(primitive)) {
    if (Term rest = exactQuotient(terms, next, factor); rest && isSize(factor)) {
      stride = exactQuotient(terms, stride, factor);
      next = rest;
    }
  }
  return {stride, next};
}

/// Drops each that leaves at least as much to spare as another.
static void removeImplied(Terms &terms, Conditions &conditions) {
  llvm::SmallSetVector<Term, 8> kept;
  for (Term condition : conditions)
    if (llvm::none_of(conditions, [&](Term other) {
          Term gap = terms.sub(condition->arguments[0], other->arguments[0]);
          return other != condition && gap->range.low >= 0;
        }))
      kept.insert(condition);
  conditions.assign(kept.begin(), kept.end());
}

std::optional<Conditions> LayoutFinder::run(Splitting splitting) {
  Conditions all;
  // Each event's address up to the current place.
  SmallVector<Term> lower(events.size(), terms.constant(0));
  // Whether the places before the current one are known to fit below its stride.
  bool isChained = false;
  for (size_t place = 0; place < digits.size(); ++place) {
    const auto &[stride, values] = digits[place];
    if (std::optional<Conditions> planes = splitting.planes ? ofPlanes(place) : Conditions())
      all.append(*planes);
    else
      return std::nullopt;
    if (place + 1 == digits.size() || splitting.lowest == digits.size())
      continue;

    Term next = digits[place + 1].stride;
    auto [unit, room] = inLowestTerms(terms, stride, next);
    SmallVector<Fit> byDigit, byAddress;
    for (auto [event, value] : llvm::enumerate(values)) {
      lower[event] = terms.add(lower[event], terms.mul(stride, value));
      byDigit.push_back({value, unit, 1, room});
      byAddress.push_back({lower[event], terms.constant(1), widthAt(0, event), next});
    }
    std::optional<Conditions> found = isChained ? conditionsOf(byDigit) : std::nullopt;
    if (!found)
      found = conditionsOf(byAddress);
    bool isNeeded = place + 1 >= splitting.lowest;
    if (isNeeded && !found)
      return std::nullopt;
    if (isNeeded)
      all.append(*found);
    isChained = isNeeded || (found && found->empty());
  }
  removeImplied(terms, all);
  if (all.size() > 1 && prover.isContradiction(terms.all(all))) {
    overlaps = true;
    return std::nullopt;
  }
  return all.size() > maxConditions ? std::nullopt : std::optional(all);
}

LayoutOutcome races::conditionsFor(Model &model, Prover &prover, const Digits &digits,
                                   Splitting splitting, Term given, const Triple &tile) {
  LayoutFinder finder(model, prover, digits, tile);
  if (!finder.assumeSizes(given))
    return {};
  std::optional<Conditions> conditions = finder.run(splitting);
  return {conditions, !conditions && !finder.overlaps};
}

SmallVector<Term> races::conditionsOfConstantRows(Terms &terms, const Event &event) {
  SmallVector<Term> conditions;
  Term address = varyingPartOf(terms, event.footprint.offset);
  for (Term condition : conjunctsOf(event.guard)) {
    if (!condition->is(Kind::NonNegative) || condition->isFixed())
      continue;
    Term slack = condition->arguments[0], position = terms.mul(varyingPartOf(terms, slack), -1);
    Term length = terms.add(terms.add(slack, position), 1);
    auto [part, weight] = Polynomial(position).parts[0];
    int64_t unit = Polynomial(address).weightOf(part) / weight;
    if (weight < 0 || unit <= 0 || !length->has(OnParameter) || mayBeNegative(length))
      continue;
    int64_t row = 0;
    for (auto [other, stride] : Polynomial(terms.sub(address, terms.mul(position, unit))).parts)
      if (std::abs(stride) >= unit || Polynomial(position).weightOf(other))
        row = Polynomial(position).weightOf(other) ? 1 : std::gcd(row, stride);
    if (row / unit >= shortestRow)
      conditions.push_back(terms.atMost(length, terms.constant(row / unit)));
  }
  return conditions;
}
