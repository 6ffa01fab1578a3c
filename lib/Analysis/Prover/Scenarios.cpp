#include "Scenarios.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace kerf;
using namespace kerf::races;

static constexpr int64_t widerStride = 16;

std::vector<Triple> races::positionsIn(const Triple &extents, bool all) {
  std::vector<Triple> positions;
  auto next = [&](int64_t index, unsigned axis) {
    return all || index < 1 ? index + 1 : std::max(index + 1, extents[axis] - 1);
  };
  for (int64_t z = 0; z < extents[2]; z = next(z, 2))
    for (int64_t y = 0; y < extents[1]; y = next(y, 1))
      for (int64_t x = 0; x < extents[0]; x = next(x, 0))
        positions.push_back({x, y, z});
  return positions;
}

std::vector<Triple> races::blocksOf(const Scenario &scenario) {
  if (scenario.focus)
    return {*scenario.focus};
  std::vector<Triple> blocks = positionsIn(scenario.grid, false);
  Triple last = blocks.back();
  llvm::erase_if(blocks, [&](const Triple &at) { return at != last && at[0] + at[1] + at[2] > 1; });
  return blocks;
}

Scenarios::Scenarios(Model &model)
    : tiles(model), model(model), terms(model.terms), launch(tiles.likeliestLaunch()) {
  findSpans();
  findRoles();
  findPowersOfTwo();
  findReversedIndices();
  findShifts();
}

/// A block may cover several elements for each of its threads, and sizes must leave room for that.
void Scenarios::findSpans() {
  constexpr int64_t maxPerThread = 32;
  for (const Event &event : model.events) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (!event.writes() || model.thread[axis]->isConstant() || model.block[axis]->isConstant())
        continue;
      auto stepOf = [&](Term index) {
        return Polynomial(terms.factorOut(event.footprint.offset, index).first);
      };
      Polynomial perBlock = stepOf(model.block[axis]), perThread = stepOf(model.thread[axis]);
      if (perThread.constant <= 0)
        continue;
      int64_t span =
          (perBlock.constant + perBlock.weightOf(model.blockDim[axis]) * launch.block[axis]) /
          perThread.constant;
      if (span <= maxPerThread * launch.block[axis])
        spans[axis] = std::max(spans[axis], span);
    }
  }
}

/// Whether all the parts of a comparison are on one side, as in the `y * pitch + x >= 0` that a
/// signed division asks. No size could bound an index by that.
static bool asksForSign(Term comparison) {
  Polynomial compared(comparison->arguments[0]);
  auto signs = llvm::map_range(compared.parts, [](auto part) { return part.second > 0; });
  return comparison->is(Kind::NonNegative) && compared.parts.size() > 1 && llvm::all_equal(signs) &&
         compared.constant == (*signs.begin() ? 0 : -1);
}

void Scenarios::findRoles() {
  SmallVector<Term> roots;
  for (const Event &event : model.events) {
    roots.append(event.footprint.rows);
    roots.append({event.footprint.offset, event.guard, event.facts, event.phase.block});
  }
  for (const Point &point : model.synchronisations)
    roots.append({point.guard, point.facts});
  for (const Loop &loop : model.loops)
    roots.push_back(loop.stay);
  // A bound that only says that an access is within its array is no use of the parameter.
  llvm::DenseSet<Term> facts;
  for (const Event &event : model.events)
    facts.insert_range(conjunctsOf(event.facts));
  for (const Event &event : model.events)
    for (Term condition : conjunctsOf(event.guard))
      facts.erase(condition);

  auto isArithmetic = [](Term term) { return term->kind < Kind::Base || term->hasSite(); };
  visitSources(model, roots, [&](Term term) {
    if (term->is(Kind::Parameter))
      roles.try_emplace(term, Role::Stride);
    bool compares = term->is(Kind::NonNegative) || term->is(Kind::Zero) ||
                    term->is(Kind::NonZero) || term->is(Kind::Min) || term->is(Kind::Max);
    // A test for null says nothing of the strides that went into the pointer.
    if (compares && !term->arguments[0]->has(HoldsAddress) && !asksForSign(term) &&
        !term->isFixed() && term->has(OnParameter) && !facts.contains(term)) {
      bool isLocal = term->has(WithinBlock) && !term->has(PerBlock) && volume(launch.grid) > 1;
      visitTerms(term, [&](Term part) {
        if (part->is(Kind::Parameter))
          roles[part] = std::max(roles[part], isLocal ? Role::BoundWithinBlock : Role::Bound);
        // `i < n % 4` says nothing about how large `n` is.
        bool isRemainder = part->is(Kind::Mod) && part->arguments[1]->isConstant();
        return part->kind < Kind::Parameter && !isRemainder;
      });
    }
    return isArithmetic(term);
  });
}

void Scenarios::findPowersOfTwo() {
  auto addresses =
      llvm::map_to_vector(model.events, [](const Event &event) { return event.footprint.offset; });
  visitTerms(addresses, [&](Term term) {
    if (term->kind >= Kind::BitAnd && term->kind <= Kind::BitXor)
      for (Term operand : term->arguments)
        if (!operand->has(Varying | OnData))
          powersOfTwo.insert_range(parametersIn(operand));
    return term->kind <= Kind::Select;
  });
}

/// In `a[n - 1 - i]` the parameter is a size too. If threads store to both ends of the array, they
/// may well be half as many as its elements, so then nothing is made of it.
void Scenarios::findReversedIndices() {
  std::vector<unsigned> directions(model.buffers.size());
  for (const Event &event : model.events)
    if (int64_t weight = Polynomial(event.footprint.offset).weightOf(model.thread[0]))
      directions[event.buffer] |= !event.writes() ? 0 : weight > 0 ? 1 : 2;
  for (const Event &event : model.events) {
    Polynomial offset(event.footprint.offset);
    int64_t perThread = offset.weightOf(model.thread[0]);
    for (auto [part, weight] : offset.parts) {
      if (perThread >= 0 || weight <= 0 || weight % perThread != 0 || !part->is(Kind::Parameter) ||
          directions[event.buffer] == 3)
        continue;
      if (int64_t unit = weight / -perThread; unit > 1) {
        if (model.buffers[event.buffer].space != Space::Threadgroup)
          continue;
        units[part] = unit;
      }
      roles[part] = Role::Bound;
      needsSizeOfBlock = true;
      if (const Buffer &buffer = model.buffers[event.buffer];
          buffer.space == Space::Threadgroup && buffer.size)
        lower(shortestArray, static_cast<int64_t>(*buffer.size) / -perThread);
    }
  }
}

/// Large, round values would make nothing of the `k` in `s[(t + k) % n]`, and leave no thread for
/// `if (i >= d) a[i] += a[i - d]`, or for `if (t == n - 1)`.
void Scenarios::findShifts() {
  llvm::DenseSet<std::pair<unsigned, Term>> updated;
  for (const Event &event : model.events)
    if (event.update)
      updated.insert({event.buffer, event.footprint.offset});
  for (const Event &event : model.events) {
    bool isShared = model.buffers[event.buffer].space == Space::Threadgroup;
    Polynomial offset(event.footprint.offset);
    for (auto [part, weight] : offset.parts) {
      if (isShared && part->is(Kind::Mod) && part->has(PerThread))
        for (auto [shift, unit] : Polynomial(part->arguments[0]).parts)
          if (shift->is(Kind::Parameter) && roles.lookup(shift) == Role::Stride)
            rotations.insert(shift);
      if (part->is(Kind::Parameter) && weight < 0 && weight == -offset.weightOf(model.thread[0]) &&
          !event.writes() && model.mentions(event.guard, part) &&
          updated.contains(
              {event.buffer, terms.sub(event.footprint.offset, terms.mul(part, weight))}))
        lookBacks.insert(part);
    }
    if (isShared && event.writes())
      for (Term condition : conjunctsOf(event.guard))
        needsSizeOfBlock |=
            condition->is(Kind::Zero) && condition->has(PerThread) && boundsWithinBlock(condition);
  }
}

SmallVector<int64_t, 2> Scenarios::sizesToTry(bool ragged) const {
  int64_t threads = 1, perBlock = 1;
  for (auto [blocks, extent, span] : llvm::zip(launch.grid, launch.block, spans)) {
    threads = std::max(threads, blocks * std::max(extent, span));
    perBlock = std::max(perBlock, extent);
  }
  if (ragged && roles.empty())
    return {threads};
  if (ragged)
    return {std::max<int64_t>(threads - perBlock / 2 - 1, 1), perBlock / 2 + 1};
  SmallVector<int64_t, 2> sizes{threads};
  if (shortestArray)
    lower(perBlock, shortestArray);
  if (needsSizeOfBlock && perBlock < threads)
    sizes.push_back(perBlock);
  return sizes;
}

bool Scenarios::boundsWithinBlock(Term condition) const {
  bool found = false;
  visitTerms(condition, [&](Term term) {
    found |= roles.lookup(term) == Role::BoundWithinBlock;
    return term->has(OnParameter);
  });
  return found;
}

/// Changes one parameter so that `condition` holds, if one of a few values does it.
void Scenarios::meet(Scenario &scenario, Term condition, int64_t size) {
  int64_t steps = 100'000;
  auto valueOf = [&](Term term) { return Evaluator(model, scenario, steps)(term); };
  if (!valueOf(condition).is(0))
    return;
  SmallVector<std::pair<Term, int64_t>> trials, fallbacks;
  visitTerms(condition, [&](Term term) {
    if (scenario.parameters.contains(term))
      for (int64_t value : {size, scenario.block[0], int64_t{1}, int64_t{0}})
        fallbacks.emplace_back(term, value);
    if (!term->isPredicate() || term->is(Kind::All) || term->is(Kind::Any))
      return term->kind < Kind::Parameter;
    for (auto [part, weight] : Polynomial(term->arguments[0]).parts) {
      if (!scenario.parameters.contains(part))
        continue;
      int64_t root = scenario.parameters[part] - valueOf(term->arguments[0]).value / weight;
      trials.append({{part, root}, {part, root + 1}, {part, root - 1}});
    }
    return true;
  });
  for (auto [parameter, value] : llvm::concat<std::pair<Term, int64_t>>(trials, fallbacks)) {
    int64_t before = std::exchange(scenario.parameters[parameter], value);
    if (Range{value, value}.within(parameter->range) && valueOf(condition).is(1))
      return;
    scenario.parameters[parameter] = before;
  }
}

Scenario Scenarios::sized(int64_t size) const {
  Scenario scenario = launch;
  for (auto [index, entry] : llvm::enumerate(roles)) {
    auto [parameter, role] = entry;
    constexpr int64_t alignment = 1024, spread = 1 << 19;
    int64_t value =
        role == Role::Stride ? alignment * (spread + (mixHash(0, index) & (spread - 1))) : size;
    value = std::min(llvm::divideCeilSigned(value, units.lookup_or(parameter, 1)),
                     parameter->range.high);
    if (role == Role::Stride && powersOfTwo.contains(parameter))
      value = static_cast<int64_t>(llvm::bit_floor<uint64_t>(value));
    if (rotations.contains(parameter) || lookBacks.contains(parameter))
      value = 1;
    scenario.parameters[parameter] = value;
  }
  return scenario;
}

Scenario Scenarios::meeting(Scenario scenario, ArrayRef<Term> conditions, int64_t size) {
  for (Term condition : conditions)
    for (Term conjunct : conjunctsOf(condition))
      if (conjunct->isFixed())
        meet(scenario, conjunct, size);
  return scenario;
}

Scenario Scenarios::make(int64_t size, ArrayRef<Term> conditions) {
  return meeting(sized(size), conditions, size);
}

std::optional<Scenario> Scenarios::withFewPerBlock(int64_t size, const Event &first,
                                                   const Event &second) {
  if (!boundsWithinBlock(first.guard) && !boundsWithinBlock(second.guard))
    return std::nullopt;
  Scenario scenario = sized(size);
  for (auto [parameter, role] : roles)
    if (role == Role::BoundWithinBlock)
      lower(scenario.parameters[parameter], fewThreads);
  return meeting(scenario, conditionsOf(first, second), size);
}

/// Whether the blocks along an axis all touch the same places, and store the same.
bool Scenarios::isIdle(unsigned axis) const {
  return llvm::none_of(model.events, [&](const Event &event) {
    auto varies = [&](Term part) { return model.mentions(part, model.block[axis]); };
    bool differs = varies(event.footprint.offset) || llvm::any_of(event.footprint.rows, varies);
    if (differs || event.kind != AccessKind::Write)
      return differs;
    if (!event.value)
      return true;
    // What a value takes from memory differs only if some other access does.
    visitTerms(event.value, [&](Term term) {
      differs |= term == model.block[axis];
      return term->kind < Kind::Thread || term->is(Kind::Function) || term->is(Kind::Wrapped);
    });
    return differs;
  });
}

/// Whether the position along the axis tells threads apart only in shared memory, as general code
/// does that gives each thread a slot whatever the shape of the block.
bool Scenarios::onlyPicksScratch(unsigned axis) const {
  bool isInShared = false;
  for (const Event &event : model.events) {
    bool isInAddress = model.mentions(event.footprint.offset, model.thread[axis]) ||
                       llvm::any_of(event.footprint.rows, [&](Term row) {
                         return model.mentions(row, model.thread[axis]);
                       });
    bool isShared = model.buffers[event.buffer].space == Space::Threadgroup;
    if (isInAddress && !isShared && !event.addressHas(OnData | Vague))
      return false;
    isInShared |= isInAddress && isShared;
  }
  return isInShared;
}

/// Whether the event is for the one block that takes what the whole tiles leave.
bool Scenarios::takesRemainder(const Event &event, unsigned axis) const {
  auto isPastWholeTiles = [&](Term condition) {
    if (!condition->is(Kind::NonNegative) || !condition->has(OnParameter))
      return false;
    Term gap = condition->arguments[0];
    return varyingPartOf(terms, gap) == model.block[axis] &&
           llvm::any_of(Polynomial(gap).parts, [](auto part) { return part.first->is(Kind::Div); });
  };
  return !event.addressHas(PerBlock) && llvm::any_of(conjunctsOf(event.guard), isPastWholeTiles);
}

/// Whether threads step from their positions in the grid by the size of a block, as in a Metal
/// kernel for one threadgroup.
bool Scenarios::stepsByOneBlock(unsigned axis) const {
  auto steps = [&](Term index) {
    Polynomial blocks(terms.factorOut(index, model.blockDim[axis]).first);
    return llvm::any_of(blocks.parts, [&](auto part) {
      return part.first->is(Kind::Round) && part.second == blocks.weightOf(model.block[axis]);
    });
  };
  return !model.launch.readsBlock[axis] && !model.block[axis]->isConstant() &&
         llvm::any_of(model.events, [&](const Event &event) {
           return steps(event.footprint.offset) || llvm::any_of(event.footprint.rows, steps);
         });
}

/// Makes the block's size what the position in the grid is divided by, as a Metal kernel does to
/// find its threadgroup: `if (lid == 0) sums[id / size]`, or `id / 16 * 16 + lid`.
void Scenarios::matchDivisors(Scenario &scenario, const Event &event) const {
  for (unsigned axis = 0; axis < 3; ++axis) {
    Term thread = model.thread[axis];
    Term position = terms.add(terms.mul(model.block[axis], model.blockDim[axis]), thread);
    bool usesOwnPlace = event.isGuardedBy(terms.zero(thread)) ||
                        !terms.factorOut(event.footprint.offset, thread).first->equals(0);
    if (model.launch.block[axis] || model.launch.readsBlock[axis] || !usesOwnPlace)
      continue;
    visitTerms(event.footprint.offset, [&](Term term) {
      Term size =
          term->is(Kind::Div) && term->arguments[0] == position ? term->arguments[1] : nullptr;
      if (size && size->isConstant() && size->value <= model.launch.maxThreads)
        scenario.block[axis] = size->value;
      else if (size && size->is(Kind::Parameter))
        scenario.parameters[size] = scenario.block[axis];
      return term->kind <= Kind::Select;
    });
  }
}

SmallVector<Scenario, 0> Scenarios::alternatives(int64_t size, const Event &first,
                                                 const Event &second) {
  SmallVector<Scenario, 0> others;
  auto add = [&](llvm::function_ref<void(Scenario &)> change) {
    Scenario scenario = sized(size);
    change(scenario);
    others.push_back(meeting(scenario, conditionsOf(first, second), size));
  };

  // A size that is a stride, and does not bound both accesses, may be a multiple of another, as
  // channels are of slices.
  llvm::SetVector<Term> strides;
  for (const Event *event : {&first, &second})
    for (auto [part, weight] : Polynomial(event->footprint.offset).parts)
      if (part->is(Kind::Product) && !part->isFixed())
        strides.insert_range(part->arguments);
  for (Term stride : strides)
    if (roles.lookup(stride) != Role::Stride &&
        !(model.mentions(first.guard, stride) && model.mentions(second.guard, stride)))
      add([&](Scenario &scenario) {
        scenario.parameters[stride] = std::min(size * widerStride, stride->range.high);
      });

  // Blocks that differ only in a bounds check that both accesses are under may be just one.
  for (unsigned axis = 0; axis < 3; ++axis) {
    auto picksBlocks = [&](const Event &event, const Event &other) {
      return llvm::any_of(conjunctsOf(event.guard), [&](Term condition) {
        return !other.isGuardedBy(condition) && model.mentions(condition, model.block[axis]);
      });
    };
    if (!model.launch.grid[axis] && !picksBlocks(first, second) && !picksBlocks(second, first) &&
        isIdle(axis))
      add([&](Scenario &scenario) { scenario.grid[axis] = 1; });
  }

  auto lone = llvm::filter_to_vector(llvm::seq(3U), [&](unsigned axis) {
    return !model.launch.grid[axis] &&
           (stepsByOneBlock(axis) || (takesRemainder(first, axis) && takesRemainder(second, axis)));
  });
  if (!lone.empty())
    add([&](Scenario &scenario) {
      for (unsigned axis : lone)
        scenario.grid[axis] = 1;
    });
  // Most blocks are one thread deep, whatever their kernels read.
  if (!model.launch.block[2] && launch.block[2] > 1 && launch.block[2] < volume(launch.block))
    add([&](Scenario &scenario) { scenario.block[2] = 1; });
  if (!model.launch.block[1] && launch.block[1] > 1 && onlyPicksScratch(1))
    add([&](Scenario &scenario) { scenario.block[1] = 1; });
  // In `row * gridDim.y * blockDim.x + threadIdx.x * 64 + blockIdx.y` the grid is 64 high.
  Polynomial offset(first.footprint.offset);
  for (unsigned axis = 0; axis < 3; ++axis) {
    int64_t perBlock = offset.weightOf(model.block[axis]);
    int64_t perThread = offset.weightOf(model.thread[0]);
    if (!model.launch.grid[axis] && perBlock > 0 && perThread > perBlock &&
        perThread % perBlock == 0 && model.mentions(first.footprint.offset, model.gridDim[axis]))
      add([&](Scenario &scenario) { scenario.grid[axis] = perThread / perBlock; });
  }
  Scenario hinted = launch;
  for (auto [extent, hint] : llvm::zip(hinted.block, tiles.hintedBlock))
    if (hint)
      lower(extent, hint);
  if (tiles.hintedThreads)
    shrinkBlock(hinted, tiles.hintedThreads);
  if (hinted.block != launch.block)
    add([&](Scenario &scenario) { scenario.block = hinted.block; });
  Scenario matched = sized(size);
  matchDivisors(matched, first);
  if (matched != sized(size) && volume(matched.block) <= model.launch.maxThreads)
    add([&](Scenario &scenario) { scenario = matched; });
  if (tiles.fillingBlock[0] && tiles.fillingBlock != launch.block)
    add([&](Scenario &scenario) { scenario.block = tiles.fillingBlock; });
  // Such a kernel is written for some number of SIMD-groups, and two show any race between them.
  if (model.launch.presumesWarpCount && !model.launch.block[0] && !tiles.sharedLimit[0] &&
      volume(launch.block) > 2 * model.warpSize)
    add([&](Scenario &scenario) { shrinkBlock(scenario, 2 * model.warpSize); });
  return others;
}

SmallVector<Scenario, 0> Scenarios::probes(const Event &first, const Event &second) {
  int64_t size = sizesToTry(false)[0];
  Scenario widest = launch;
  widest.isProbe = true;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (!model.thread[axis]->isConstant())
      widest.block[axis] = std::max<int64_t>(widest.block[axis], 2);
    if (!model.block[axis]->isConstant())
      widest.grid[axis] = std::max<int64_t>(widest.grid[axis], 2);
  }
  SmallVector<Scenario, 0> all;
  auto add = [&](llvm::function_ref<int64_t(size_t, Role)> valueFor) {
    Scenario scenario = widest;
    for (auto [index, entry] : llvm::enumerate(roles))
      scenario.parameters[entry.first] =
          std::min(valueFor(index, entry.second), entry.first->range.high);
    scenario = meeting(scenario, conditionsOf(first, second), size);
    if (!llvm::is_contained(all, scenario))
      all.push_back(std::move(scenario));
  };
  constexpr int64_t values[] = {1, 2, 3, 16, 100}, mixtures = 6;
  for (int64_t value : values) {
    add([&](size_t, Role role) { return role == Role::Stride ? value : size; });
    add([&](size_t, Role) { return value; });
  }
  for (int64_t mixture = 0; mixture < mixtures; ++mixture)
    add([&](size_t index, Role) {
      return values[llvm::mod(mixHash(mixHash(0, mixture), index), std::size(values))];
    });
  return all;
}

void Scenarios::shrinkBlock(Scenario &scenario, int64_t threads) const {
  for (unsigned axis : {2, 1, 0})
    while (!model.launch.block[axis] && scenario.block[axis] > 1 &&
           volume(scenario.block) > threads)
      scenario.block[axis] /= 2;
}

std::optional<Scenario> Scenarios::withOneWarp(Scenario scenario) const {
  Triple guess = scenario.block;
  shrinkBlock(scenario, model.warpSize);
  return scenario.block == guess || volume(scenario.block) > model.warpSize
             ? std::nullopt
             : std::optional(scenario);
}

SmallVector<Witness::Parameter, 0> Scenarios::parametersOf(const Scenario &scenario,
                                                           ArrayRef<Term> mentioned) const {
  llvm::MapVector<Term, bool> matters;
  visitTerms(mentioned, [&](Term term) {
    if (roles.contains(term))
      matters[term] =
          roles.lookup(term) != Role::Stride || scenario.parameters.at(term) < INT16_MAX;
    return term->kind < Kind::Parameter;
  });
  for (Term term : llvm::make_first_range(roles))
    matters.try_emplace(term, false);
  SmallVector<Witness::Parameter, 0> parameters;
  for (auto [term, doesMatter] : matters)
    parameters.push_back(
        {model.parameterNames.lookup(term), scenario.parameters.at(term), doesMatter});
  return parameters;
}
