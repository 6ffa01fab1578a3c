// Accesses that stay apart if the sizes keep a condition, or if an array of offsets ascends.

#include "Analysis/Prover/Layouts.h"
#include "Analysis/Prover/Addresses.h"
#include "Analysis/Prover/PairFacts.h"
#include "Conditions.h"
#include "RaceChecker.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace kerf;
using namespace kerf::races;

/// After this many failures in a kernel no more layouts are looked for.
static constexpr unsigned maxFailedLayouts = 16;
static constexpr unsigned maxOrders = 6;

static bool areNeighbours(Model &model, Term element, Term next) {
  return isInputElement(model, element) && isInputElement(model, next) &&
         model.terms.sub(next->arguments[0], element->arguments[0]) == element->arguments[1];
}

/// The array of which one element is in the address, and its neighbour bounds the access.
static std::optional<unsigned> offsetsOf(Model &model, const Event &event) {
  SmallVector<Term> starts;
  visitTerms(event.footprint.offset, [&](Term term) {
    if (isInputElement(model, term))
      starts.push_back(term);
    return term->has(OnData);
  });
  std::optional<unsigned> found;
  for (Term start : starts) {
    // With a larger step, they are the two ends of ranges that may well overlap.
    Term index = varyingPartOf(model.terms, start->arguments[0]);
    if (Polynomial(index).content() != start->arguments[1]->value)
      continue;
    visitTerms(event.guard, [&](Term term) {
      if (areNeighbours(model, start, term) || areNeighbours(model, term, start))
        found = start->value;
      return term->has(OnData);
    });
  }
  return found;
}

/// `assert(start[i] <= start[i + 1])` is taken to speak for the whole array.
static bool assertsAscent(Model &model, const Event &event, unsigned array) {
  return llvm::any_of(conjunctsOf(event.facts), [&](Term fact) {
    if (!fact->is(Kind::NonNegative))
      return false;
    Polynomial gap(fact->arguments[0]);
    llvm::sort(gap.parts, llvm::less_second());
    return gap.constant <= 0 && gap.parts.size() == 2 && gap.parts[0].second == -1 &&
           gap.parts[1].second == 1 && gap.parts[0].first->value == array &&
           areNeighbours(model, gap.parts[0].first, gap.parts[1].first);
  });
}

/// Whether the thread's position goes into addresses only by way of remainders.
static bool onlyUsesRemainders(const Model &model) {
  bool isDirect = false;
  for (const Event &event : model.events)
    visitTerms(event.footprint.offset, [&](Term term) {
      isDirect |= term->is(Kind::Thread);
      return !term->is(Kind::Mod);
    });
  return !isDirect;
}

/// Whether no pair of that kind collides, and under what `assumed`.
bool RaceChecker::areApart(ArrayRef<Event> events, Pairs kind, std::optional<unsigned> offsets,
                           Assumed &assumed) {
  bool collides = false;
  Assumed needed;
  auto settled = [&](const Event &event) {
    return collides || (kind == Pairs::Updates && !event.update);
  };
  auto check = [&](const Event &first, const Event &second, unsigned pairings) {
    if (!refine(sideProver, first, second, pairings, {}, needed))
      return;
    needed.ascent = true;
    collides =
        !offsets || refine(sideProver, first, second, pairings, {.ascending = offsets}, needed);
  };
  findPairs(sideProver, llvm::to_vector(llvm::make_pointer_range(events)), kind, settled, check);
  if (collides || sideProver.isExhausted())
    return false;
  assumed = needed;
  return true;
}

/// The fewest conditions on sizes that keep the digits of `events` apart.
LayoutOutcome RaceChecker::findDigitConditions(ArrayRef<Event> events, Pairs kind,
                                               std::optional<unsigned> offsets, Assumed &assumed) {
  Digits digits(model, events);
  Splitting finest = digits.finest();
  Assumed first;
  if ((finest.lowest == digits.size() && !finest.planes) ||
      !areApart(digits.split(finest), kind, offsets, first))
    return {};

  // What the author asserts may fit another order of the strides than the likeliest.
  bool hasAssertions =
      llvm::any_of(conjunctsOf(events[0].facts), [](Term fact) { return fact->has(OnParameter); });
  std::optional<SmallVector<Term>> fewest;
  bool isUnstated = false;
  unsigned orders = 0;
  do {
    Splitting splitting = finest;
    Assumed needed = first;
    for (Splitting coarser{finest.planes ? finest.lowest : finest.lowest + 1};
         coarser.lowest < digits.size() && areApart(digits.split(coarser), kind, offsets, needed);
         ++coarser.lowest)
      splitting = coarser;
    unsigned buffer = events[0].buffer;
    auto [conditions, lacksBound] =
        conditionsFor(model, sideProver, digits, splitting, blockUnder(needed, buffer),
                      needed.tile ? tiles().of(buffer) : Triple{});
    isUnstated |= orders == 0 && lacksBound;
    if (conditions && (!fewest || conditions->size() < fewest->size())) {
      fewest = conditions;
      assumed = needed;
    }
  } while ((!fewest || (hasAssertions && !fewest->empty())) && ++orders < maxOrders &&
           digits.nextOrder());
  return {fewest, isUnstated && !fewest};
}

LayoutOutcome RaceChecker::findConditions(ArrayRef<Event> events, Pairs kind,
                                          std::optional<unsigned> offsets, Assumed &assumed) {
  bool isSimplified = llvm::any_of(events, [&](const Event &event) {
    return event.footprint.offset != model.eventAt(event.order)->footprint.offset;
  });
  if ((offsets || isSimplified) && areApart(events, kind, offsets, assumed))
    return {SmallVector<Term>()};
  LayoutOutcome outcome = findDigitConditions(events, kind, offsets, assumed);
  if (outcome.conditions)
    return outcome;
  llvm::SmallSetVector<Term, 2> lengths;
  for (const Event &event : events)
    lengths.insert_range(conditionsOfConstantRows(terms, event));
  Term fit = terms.all(lengths.getArrayRef());
  std::vector<Event> fitting(events.begin(), events.end());
  for (Event &event : fitting) {
    if (lengths.empty() || sideProver.holdsAt(event, terms.truth(false), fit))
      return outcome;
    event.facts = terms.all({event.facts, fit});
  }
  return areApart(fitting, kind, offsets, assumed) ? LayoutOutcome{conjunctsOf(fit)} : outcome;
}

/// The address without the parts that come from data, if those are digits of their own: each other
/// part that varies has a stride that none of them has, or lacks one that all of them have.
static Term withoutDigitsFromData(Terms &terms, Term address) {
  auto stridesIn = [](Term part) {
    return llvm::filter_to_vector(factorsOf(part),
                                  [](Term factor) { return factor->is(Kind::Parameter); });
  };
  Polynomial rest(address);
  SmallVector<SmallVector<Term, 4>> fromData;
  llvm::erase_if(rest.parts, [&](auto part) {
    if (part.first->has(OnData | Vague))
      fromData.emplace_back(stridesIn(part.first));
    return part.first->has(OnData | Vague);
  });
  for (auto [part, weight] : rest.parts) {
    auto own = stridesIn(part);
    auto countWith = [&](Term stride) -> size_t {
      return llvm::count_if(
          fromData, [&](ArrayRef<Term> strides) { return llvm::is_contained(strides, stride); });
    };
    auto isAbove = [&](Term stride) { return countWith(stride) == 0; };
    auto isBelow = [&](Term stride) {
      return countWith(stride) == fromData.size() && !llvm::is_contained(own, stride);
    };
    if (!fromData.empty() && part->has(Varying) && llvm::none_of(own, isAbove) &&
        llvm::none_of(fromData[0], isBelow))
      return nullptr;
  }
  return fromData.empty() ? nullptr : terms.sum(rest);
}

/// Whether data only picks among places that are the thread's own, if it is in range, as in
/// `cells[(box * height + y[i]) * width + x[i]]` with one thread for each box.
bool RaceChecker::keepToOwnRows(const Event &first, const Event &second, unsigned pairings) {
  Event one = first, other = second;
  for (Event *event : {&one, &other})
    if (!(event->footprint.offset = withoutDigitsFromData(terms, event->footprint.offset)))
      return false;
  Assumed any;
  return !refine(sideProver, one, other, pairings, {}, any);
}

/// Whether a later analysis would guess the block as this one does, if the kernel tested that.
bool RaceChecker::keepsGuesses(Term condition) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (tiles().usesExtent(axis) || model.blockDim[axis]->isConstant() ||
        !model.mentions(condition, model.blockDim[axis]))
      continue;
    auto hasTile = [&](size_t buffer) { return tiles().of(buffer)[axis] != 0; };
    if (model.launch.presumesWarpCount || llvm::any_of(llvm::seq(model.buffers.size()), hasTile))
      return false;
  }
  return true;
}

RaceChecker::Layout RaceChecker::tryLayout(const Events &members, Pairs kind, const Event &first,
                                           const Event &second) {
  // No relation between sizes can move these, and a search for one reads all the members.
  auto isPinned = [](const Event &event) {
    return event.footprint.offset->isConstant() && event.footprint.rows.empty();
  };
  if (isPinned(first) && isPinned(second))
    return Layout::None;
  std::vector<Event> events;
  llvm::SmallSetVector<Term, 2> multiples;
  for (const Event *member : members) {
    Event &event = events.emplace_back(asUsed(*member));
    removeClamps(model, sideProver, event);
    for (Term multiple : divideStrides(model, event)) {
      if (!sideProver.holdsAt(event, multiple, terms.truth(true)))
        multiples.insert(multiple);
      event.facts = terms.all({event.facts, multiple});
    }
  }
  std::optional<unsigned> offsets = offsetsOf(model, first);
  Assumed assumed;
  auto [found, isUnstated] = findConditions(events, kind, offsets, assumed);
  // Threads that read different inputs may be meant to add them up, as over a batch.
  if (!found && (kind == Pairs::Plain || onlyUsesRemainders(model))) {
    llvm::SmallSetVector<Term, 2> ends;
    for (Event &event : events)
      if (Term end = removeLastRemainder(model, event); end && !end->equals(1))
        ends.insert(end);
    auto isPossible = [&](Term end) {
      return !sideProver.holdsAt(first, terms.negate(end), terms.truth(true));
    };
    if (ends.size() == 1 && isPossible(ends[0]) &&
        (found = findConditions(events, kind, offsets, assumed).conditions) &&
        !llvm::all_of(events, [&](const Event &event) {
          return sideProver.holdsAt(event, ends[0], terms.truth(true));
        }))
      found->push_back(ends[0]);
  }
  if (!found)
    return isUnstated ? Layout::Unstated : Layout::None;
  found->insert(found->begin(), multiples.begin(), multiples.end());
  KeptApart layout{kind, &first, {members.begin(), members.end()}};
  for (Term predicate : *found) {
    std::optional<LayoutCondition> condition = conditionFrom(model, predicate);
    if (!condition)
      return Layout::Unstated;
    if (!keepsGuesses(predicate))
      condition->test.reset();
    addConditions(layout.conditions, *condition);
  }
  if (assumed.ascent && !assertsAscent(model, first, *offsets) &&
      !assertsAscent(model, second, *offsets))
    layout.conditions.push_back(conditionThatAscends(model.buffers[*offsets]));
  // A repair is not to rest on a layout that only a remark states.
  bool meetsAtomic = kind == Pairs::Plain && llvm::any_of(members, [&](const Event *member) {
                       return isPromoted(*member);
                     });
  if ((mode == PromoteMode::Possible || meetsAtomic) && !layout.conditions.empty())
    return Layout::None;
  reportAssumed(assumed, first);
  layouts.push_back(std::move(layout));
  return Layout::Found;
}

bool RaceChecker::shareLayout(ArrayRef<const Event *> left, ArrayRef<const Event *> right,
                              Pairs kind) const {
  return llvm::any_of(layouts, [&](const KeptApart &layout) {
    auto isMember = [&](const Event *event) { return layout.members.contains(event); };
    return layout.kind == kind && llvm::all_of(left, isMember) && llvm::all_of(right, isMember);
  });
}

/// Looks for one layout for all of `events` that are like the two, and then for one for the two.
RaceChecker::Layout RaceChecker::findLayout(const Event &first, const Event &second,
                                            const Events &events, Pairs kind) {
  if (failedLayouts >= maxFailedLayouts)
    return Layout::None;
  llvm::SmallSetVector<Term, 4> strides = stridesOf(terms, first);
  strides.insert_range(stridesOf(terms, second));
  Term sizes =
      terms.all({fixedConditionsOf(terms, first.guard), fixedConditionsOf(terms, second.guard)});
  auto isAlike = [&](const Event *event) {
    const Footprint &footprint = event->footprint;
    return footprint.rows.size() == first.footprint.rows.size() &&
           footprint.flattened == first.footprint.flattened &&
           (kind == Pairs::Plain || event->update || event->isAtomic()) &&
           !terms.all({sizes, event->guard})->equals(0) &&
           llvm::all_of(stridesOf(terms, *event), [&](Term own) { return strides.contains(own); });
  };
  if (!isAlike(&first) || !isAlike(&second))
    return Layout::None;
  Events alike = llvm::filter_to_vector(events, isAlike), pair{&first};
  if (&second != &first)
    pair.push_back(&second);
  int64_t before = sideProver.problemsToSpare();
  Layout layout = tryLayout(alike, kind, first, second);
  if (layout != Layout::Found && alike.size() > pair.size())
    layout = tryLayout(pair, kind, first, second);
  failedLayouts += layout != Layout::Found && sideProver.problemsToSpare() < before;
  return layout;
}

/// An update gets a warning, and in generated output an atomic for the case that the condition
/// fails. Nothing could mend a plain store then, and it gets a remark like the other assumptions.
void RaceChecker::concludeLayouts() {
  std::map<unsigned, Finding> byUpdate;
  for (const Event &event : model.events) {
    if (!event.update || collisions.contains(*event.update))
      continue;
    for (const KeptApart &layout : layouts) {
      if (layout.kind != Pairs::Updates || layout.conditions.empty() ||
          !layout.members.contains(&event))
        continue;
      Finding &finding = byUpdate[*event.update];
      if (!finding.kernel || (event.writes() && finding.first.kind == AccessKind::Read))
        finding = {.kind = FindingKind::AssumedLayout,
                   .diag = Diag::AssumedLayout,
                   .kernel = model.kernel,
                   .first = subjectOf(event),
                   .conditions = finding.conditions};
      addConditions(finding.conditions, layout.conditions);
    }
  }
  llvm::StringSet<> stated;
  for (auto &[index, finding] : byUpdate) {
    bool isNew = stated.insert(conjunctionOf(finding.conditions)).second;
    Events members = membersOf(index);
    if (llvm::any_of(members, [&](const Event *member) {
          return isAllowedAt(*member, Diag::AssumedLayout) ||
                 isAllowedAt(*member, Diag::LostUpdate);
        }))
      continue;
    if (mode == PromoteMode::Auto)
      promote(index, members, std::move(finding));
    else if (isNew)
      result.findings.push_back(std::move(finding));
  }
  llvm::StringSet<> statedForStores;
  for (const KeptApart &layout : layouts) {
    // Beside a race, the condition would settle nothing.
    auto isInRace = [&](const Event &event) {
      return event.buffer == layout.writer->buffer && statusOf(event) != Status::Open;
    };
    // An atomic for the case that the condition fails does not cover a plain store.
    llvm::StringSet<> &known = layout.writer->update ? stated : statedForStores;
    if (layout.kind != Pairs::Plain || layout.conditions.empty() ||
        llvm::any_of(model.events, isInRace) ||
        !known.insert(conjunctionOf(layout.conditions)).second ||
        isAllowedAt(*layout.writer, Diag::AssumedLayout) ||
        isAllowedAt(*layout.writer, Diag::PossibleRace))
      continue;
    Finding &finding =
        report(FindingKind::AssumedLayout, Diag::AssumedLayout, subjectOf(*layout.writer));
    finding.conditions = layout.conditions;
    finding.severity = Severity::Remark;
  }
}

/// The parameter that would keep the two apart if no value came twice in it; or empty.
std::string RaceChecker::arrayToStateDistinct(const Event &first, const Event &second) {
  llvm::SmallSetVector<unsigned, 2> arrays;
  visitTerms(first.footprint.offset, [&](Term term) {
    if (isInputElement(model, term))
      arrays.insert(term->value);
    return term->has(OnData) && !term->is(Kind::Load);
  });
  for (unsigned array : arrays.getArrayRef().take_front(2)) {
    const Buffer &buffer = model.buffers[array];
    auto param = buffer.indirect ? nullptr : dyn_cast_or_null<ParamOp>(buffer.origin);
    auto pointer = param ? dyn_cast<PointerType>(param.getType().getElement()) : nullptr;
    if (Assumed any; pointer && pointer.getElement().isInteger() &&
                     !refine(sideProver, first, second, AnyBlock, {.distinct = array}, any))
      return buffer.name;
  }
  return "";
}
