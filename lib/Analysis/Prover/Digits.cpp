#include "Digits.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <numeric>

using namespace kerf;
using namespace kerf::races;

/// With more, only the likeliest order is tried.
static constexpr size_t maxReordered = 6;

static bool isStride(Term factor) { return factor->isFixed() && factor->has(OnParameter); }

static int64_t contentOf(Term term) {
  Polynomial polynomial(term);
  return std::gcd(polynomial.content(), polynomial.constant);
}

Term races::exactQuotient(Terms &terms, Term dividend, Term divisor) {
  Polynomial parts(divisor);
  Term quotient =
      parts.parts.empty() ? dividend : terms.factorOut(dividend, parts.parts[0].first).first;
  int64_t weight = parts.parts.empty() ? parts.constant : parts.parts[0].second;
  if (weight <= 0)
    return nullptr;
  quotient = terms.div(quotient, terms.constant(weight));
  return contentOf(dividend) % contentOf(divisor) == 0 && terms.mul(quotient, divisor) == dividend
             ? quotient
             : nullptr;
}

/// The digit that each stride multiplies in a term that varies. A stride may be a sum, as in
/// `y * (width + 2)`.
static llvm::MapVector<Term, Term> digitsByStride(Terms &terms, Term varying) {
  llvm::MapVector<Term, Term> steps, digits;
  Term zero = terms.constant(0);
  for (auto [part, weight] : Polynomial(varying).parts) {
    Term step = terms.constant(weight), index = terms.constant(1);
    SmallVector<Term, 4> factors = factorsOf(part);
    // The grid's extents are the tensor's, unless they make a position or the step of a loop.
    bool gridIsShape = llvm::any_of(factors, isStride) && llvm::none_of(factors, [](Term factor) {
                         return factor->is(Kind::Round) || factor->is(Kind::BlockDim);
                       });
    for (Term factor : factors) {
      Term &product = isStride(factor) || (gridIsShape && factor->is(Kind::GridDim)) ? step : index;
      product = terms.mul(product, factor);
    }
    Term &total = steps.try_emplace(index, zero).first->second;
    total = terms.add(total, step);
  }
  for (auto [index, step] : steps) {
    Polynomial parts(step);
    int64_t content = contentOf(step);
    int64_t sign = (parts.parts.empty() ? parts.constant : parts.parts[0].second) < 0 ? -1 : 1;
    Term stride = terms.div(terms.mul(step, sign), terms.constant(content));
    Term &digit = digits.try_emplace(stride, zero).first->second;
    digit = terms.add(digit, terms.mul(index, sign * content));
  }
  return digits;
}

llvm::SmallSetVector<Term, 4> races::stridesOf(Terms &terms, const Event &event) {
  llvm::SmallSetVector<Term, 4> strides;
  for (auto [stride, digit] : digitsByStride(terms, varyingPartOf(terms, event.footprint.offset)))
    if (!stride->isConstant())
      strides.insert(stride);
  return strides;
}

/// A guess at how slowly a digit changes: threads are closest, then rounds, then blocks along x, y
/// and z; and a quotient is slower than what it is taken from.
static int significanceOf(Term term) {
  constexpr int step = 16;
  if (term->isFixed() || term->depth > 2 * step)
    return 0;
  if (term->isIndex())
    return step * static_cast<int>(term->is(Kind::Thread)  ? 1 + term->value
                                   : term->is(Kind::Block) ? 5 + term->value
                                                           : 4);
  int greatest = 0;
  visitTerms(term->arguments, [&](Term part) {
    if (part->isIndex() || part->is(Kind::Div))
      greatest = std::max(greatest, significanceOf(part));
    return !part->isIndex() && !part->is(Kind::Div);
  });
  return greatest + (term->is(Kind::Div) ? factorsOf(term->arguments[1]).size() : 0);
}

Digits::Place &Digits::placeWith(Term stride) {
  auto *found = llvm::find_if(places, [&](const Place &place) { return place.stride == stride; });
  return found != places.end()
             ? *found
             : places.emplace_back(stride, SmallVector<Term>(events.size(), terms.constant(0)));
}

/// Gives each part to the largest stride that divides it. A part that has none, and bounds no
/// index, is the stride of planes that hold all the rest.
void Digits::addFixedPart(size_t event, Term fixed) {
  SmallVector<Term> strides;
  for (const Place &place : llvm::drop_begin(places))
    strides.push_back(place.stride);
  auto degreeOf = [](Term stride) { return factorsOf(Polynomial(stride).parts[0].first).size(); };
  llvm::sort(strides, [&](Term a, Term b) {
    return std::pair(degreeOf(a), a->id) > std::pair(degreeOf(b), b->id);
  });
  auto add = [&](Term stride, Term count) {
    Term &digit = placeWith(stride).digits[event];
    digit = terms.add(digit, count);
    fixed = terms.sub(fixed, terms.mul(stride, count));
  };
  for (Term stride : strides) {
    auto [lead, weight] = Polynomial(stride).parts[0];
    if (Term count = terms.factorOut(fixed, lead).first; contentOf(count) % weight == 0)
      add(stride, terms.div(count, terms.constant(weight)));
  }
  for (auto [part, weight] : Polynomial(fixed).parts) {
    auto bounds = [&](const Event &any) {
      Term size = factorsOf(part)[0];
      return model.mentions(any.guard, size) ||
             model.mentions(varyingPartOf(terms, any.footprint.offset), size);
    };
    if (!strides.empty() && part->has(OnParameter) && llvm::none_of(events, bounds))
      add(part, terms.constant(weight));
  }
  add(terms.constant(1), fixed);
}

Digits::Digits(Model &model, ArrayRef<Event> events)
    : events(events), model(model), terms(model.terms) {
  Polynomial common(events[0].footprint.offset);
  common.constant = 0;
  llvm::erase_if(common.parts, [&](auto part) {
    return part.first->has(Varying | OnSignal | Vague) || part.first->rounds ||
           llvm::any_of(events, [&](const Event &event) {
             return Polynomial(event.footprint.offset).weightOf(part.first) != part.second;
           });
  });
  shift = terms.sum(common);

  placeWith(terms.constant(1));
  SmallVector<Term> fixed;
  for (auto [index, event] : llvm::enumerate(events)) {
    Term offset = terms.sub(event.footprint.offset, shift), varying = varyingPartOf(terms, offset);
    for (auto [stride, digit] : digitsByStride(terms, varying))
      placeWith(stride).digits[index] = digit;
    fixed.push_back(terms.sub(offset, varying));
  }
  for (auto [index, part] : llvm::enumerate(fixed))
    addFixedPart(index, part);

  llvm::DenseMap<Term, int> significance;
  for (Place &place : llvm::drop_begin(places)) {
    int64_t content = 0;
    for (Term digit : place.digits)
      content = std::gcd(content, contentOf(digit));
    content = std::max<int64_t>(content, 1);
    place.stride = terms.mul(place.stride, content);
    int &rank = significance[place.stride];
    for (Term &digit : place.digits) {
      digit = terms.div(digit, terms.constant(content));
      rank = std::max(rank, significanceOf(digit));
    }
    if (llvm::all_of(place.digits, std::mem_fn(&Node::isConstant)))
      rank = INT_MAX;
  }
  llvm::sort(places.begin() + 1, places.end(), [&](const Place &a, const Place &b) {
    // An address is mostly written with its largest stride first.
    return std::pair(significance.lookup(a.stride), b.stride->id) <
           std::pair(significance.lookup(b.stride), a.stride->id);
  });
  order = llvm::to_vector(llvm::seq<unsigned>(places.size()));
  if (!followsDivisors())
    nextOrder();
}

bool Digits::followsDivisors() const {
  auto primitive = [&](size_t place) {
    Term stride = (*this)[place].stride;
    return terms.div(stride, terms.constant(contentOf(stride)));
  };
  for (size_t later = 2; later < size(); ++later)
    for (size_t earlier = 1; earlier < later; ++earlier)
      if (exactQuotient(terms, primitive(earlier), primitive(later)))
        return false;
  return true;
}

bool Digits::nextOrder() {
  while (size() <= maxReordered && std::next_permutation(order.begin() + 1, order.end()))
    if (followsDivisors())
      return true;
  return false;
}

bool Digits::isWrittenThroughout(ArrayRef<Term> planes) const {
  llvm::SmallDenseSet<Term> written;
  for (auto [plane, event] : llvm::zip(planes, events))
    if (event.writes())
      written.insert(plane);
  return llvm::all_of(planes, [&](Term plane) { return written.contains(plane); });
}

SmallVector<Term> Digits::planesOf(size_t place) const {
  SmallVector<Term> planes;
  for (Term digit : (*this)[place].digits) {
    Term fixed = terms.sub(digit, varyingPartOf(terms, digit));
    planes.push_back(terms.add(fixed, -Polynomial(fixed).constant));
  }
  bool areOrdered = llvm::all_of(planes, [&](Term one) {
    return llvm::all_of(planes, [&](Term other) {
      return !mayBeNegative(terms.sub(one, other)) || !mayBeNegative(terms.sub(other, one));
    });
  });
  if (llvm::all_equal(planes) || !areOrdered || !isWrittenThroughout(planes))
    planes.assign(events.size(), nullptr);
  return planes;
}

Splitting Digits::finest() const {
  Splitting splitting;
  for (size_t place = 0; place < size(); ++place) {
    splitting.planes |= planesOf(place)[0] != nullptr;
    ArrayRef<Term> digits = (*this)[place].digits;
    if (place > 0 && llvm::all_of(digits, std::mem_fn(&Node::isConstant)) &&
        !isWrittenThroughout(digits))
      return {size(), false};
  }
  return splitting;
}

std::vector<Event> Digits::split(Splitting splitting) const {
  std::vector<Event> copies(events.begin(), events.end());
  for (size_t place = 0; place < size(); ++place) {
    SmallVector<Term> planes = splitting.planes ? planesOf(place) : SmallVector<Term>();
    for (auto [index, digit] : llvm::enumerate((*this)[place].digits)) {
      Footprint &footprint = copies[index].footprint;
      if (place >= splitting.lowest) {
        footprint.rows.push_back(digit);
        footprint.offset = terms.sub(footprint.offset, terms.mul(digit, (*this)[place].stride));
      }
      if (!planes.empty() && planes[index])
        footprint.rows.push_back(
            terms.constant(llvm::find(planes, planes[index]) - planes.begin()));
    }
  }
  return copies;
}
