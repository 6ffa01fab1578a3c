// The start of a walk: indices, parameters, globals and assumptions.

#include "Walker.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "kerf-walk"

using namespace kerf;
using namespace kerf::races;

/// A walk may visit this many ops, and this many more for each op in the kernel and its callees.
static constexpr int64_t baseSteps = 200'000, stepsPerOp = 64;
static constexpr unsigned maxWalks = 8;

static std::unique_ptr<Model> walk(ModelBuilder &builder, FuncOp kernel, const Launch &launch,
                                   WalkMode mode) {
  auto model = std::make_unique<Model>();
  model->kernel = kernel;
  model->launch = launch;
  model->warpSize = targetPlatform(kernel).warpSize;
  Walker(builder, *model, mode).run();
  return model;
}

std::unique_ptr<Model> ModelBuilder::build(FuncOp kernel, const Launch &launch, bool unroll) {
  return walk(*this, kernel, launch, unroll ? WalkMode::UnrolledAccesses : WalkMode::Accesses);
}

std::unique_ptr<Model> ModelBuilder::followPointers(FuncOp kernel, const Launch &launch) {
  return walk(*this, kernel, launch, WalkMode::Pointers);
}

const Update *ModelBuilder::updateOf(Operation *op, FuncOp function) {
  auto [entry, isNew] = updates.try_emplace(function);
  if (isNew) {
    entry->second = findUpdates(function, &symbols);
    for (const Update &update : entry->second)
      for (Operation *member : llvm::concat<Operation *const>(update.reads, update.stores))
        members[member] = &update;
  }
  return members.lookup(op);
}

void Model::visitDeeply(ArrayRef<Term> roots, llvm::function_ref<bool(Term)> visit) const {
  llvm::DenseSet<Term> seen;
  SmallVector<Term> pending(roots);
  while (!pending.empty()) {
    visitTerms(std::exchange(pending, {}), [&](Term term) {
      if (!seen.insert(term).second || !visit(term))
        return false;
      if (term->hasSite())
        pending.append({sites[term->value].initial, sites[term->value].next});
      return true;
    });
  }
}

bool Model::mentions(Term term, Term part) const {
  bool found = false;
  visitDeeply(
      term, [&](Term candidate) { return !(found |= candidate == part) && !candidate->isIndex(); });
  return found;
}

const Event *Model::eventAt(unsigned order) const {
  auto event = llvm::partition_point(events, [&](const Event &e) { return e.order < order; });
  return event != events.end() && event->order == order ? &*event : nullptr;
}

Walker::Walker(ModelBuilder &builder, Model &model, WalkMode mode)
    : builder(builder), model(model), terms(model.terms),
      unroll(mode == WalkMode::UnrolledAccesses), followsPointers(mode == WalkMode::Pointers),
      objects(FirstVariable, {.size = 8}), budget(baseSteps) {
  const Platform &target = targetPlatform(model.kernel);
  componentsRewriteVectors =
      target.componentsRewriteVectors || sourcePlatform(model.kernel).componentsRewriteVectors;
  barriersOrderAll = target.barriersOrderAll;
  for (FuncOp function : reachableFrom(model.kernel, builder.symbols))
    function.walk([&](Operation *) { budget += stepsPerOp; });
  model.paths.emplace_back();
}

void Walker::run() {
  unsigned walks = 0;
  do {
    learnt = false;
    walkKernel();
    LDBG() << "walked '" << model.kernel.getSourceName() << "' in " << budget - stepsLeft
           << " steps: " << model.events.size() << " accesses, " << model.pointerEvents.size()
           << " pointer events, " << model.gaps.size() << " gaps" << (learnt ? "; again" : "");
  } while (learnt && stepsLeft > 0 && ++walks < maxWalks);
  model.isCutShort = stepsLeft <= 0 || learnt;
}

void Walker::walkKernel() {
  model.events.clear();
  model.synchronisations.clear();
  model.pointerEvents.clear();
  model.gaps.clear();
  parts.clear();
  pendingCopies.clear();
  state = {};
  frames = {Frame{model.kernel}};
  waited = false;
  stepsLeft = budget;
  for (unsigned slot = 0; slot < Result; ++slot)
    state.objects[slot] = terms.constant(0);
  defineIndices();
  SmallVector<ParamOp, 8> params = model.kernel.getParams();
  for (auto [position, param] : llvm::enumerate(params))
    bindKernelParameter(param, position, params);
  // After a `goto`, a pointer may have been set anywhere.
  if (!followsPointers || !hasJumps(model.kernel))
    walkBlock(*model.kernel.getBody());
}

void Walker::defineIndices() {
  const Launch &launch = model.launch;
  int64_t known = 1;
  for (int64_t extent : launch.block)
    known *= std::max<int64_t>(extent, 1);
  auto extentOf = [&](Kind kind, unsigned axis, int64_t fact, int64_t limit) {
    return fact ? terms.constant(fact) : pinned(terms.atom(kind, axis, {}, {1, limit}));
  };
  auto indexBelow = [&](Kind kind, unsigned axis, Term extent, Trait trait) {
    int64_t end = extent->range.high;
    return terms.atom(kind, axis, extent, {0, end == Range::infinity ? end : end - 1}, trait);
  };
  Term flat = terms.constant(0);
  for (unsigned axis : {2, 1, 0}) {
    model.blockDim[axis] = extentOf(Kind::BlockDim, axis, launch.block[axis],
                                    std::max<int64_t>(launch.maxThreads / known, 1));
    model.gridDim[axis] = extentOf(Kind::GridDim, axis, launch.grid[axis], Range::infinity);
    model.thread[axis] = indexBelow(Kind::Thread, axis, model.blockDim[axis], PerThread);
    model.block[axis] = indexBelow(Kind::Block, axis, model.gridDim[axis], PerBlock);
    flat = terms.add(terms.mul(flat, model.blockDim[axis]), model.thread[axis]);
  }
  model.flatThread = flat;
  terms.setFlatThread(flat, model.warpSize);
  model.warp = terms.div(flat, terms.constant(model.warpSize));
}

Term Walker::indexValue(IndexKind kind, std::optional<unsigned> axis, Type type) {
  if (isa<VecType>(type))
    return mapLanes(type, [&](unsigned lane) { return indexValue(kind, lane, scalarType(type)); });
  unsigned along = std::min(axis.value_or(0), 2U);
  Term width = terms.constant(model.warpSize);
  switch (kind) {
  case IndexKind::Thread:
    return model.thread[along];
  case IndexKind::Block:
    return model.block[along];
  case IndexKind::BlockDim:
  case IndexKind::ActualBlockDim:
    return model.blockDim[along];
  case IndexKind::GridDim:
    return model.gridDim[along];
  case IndexKind::GridPosition:
    return terms.add(terms.mul(model.block[along], model.blockDim[along]), model.thread[along]);
  case IndexKind::GridSize: {
    // Under `dispatchThreads` the last block may be short.
    Term whole = terms.mul(model.gridDim[along], model.blockDim[along]);
    if (whole->isConstant())
      return whole;
    Term size = terms.atom(Kind::GridSize, along, whole, positive);
    assume(terms.less(indexValue(IndexKind::GridPosition, along, type), size));
    return size;
  }
  case IndexKind::FlatThread:
    return model.flatThread;
  case IndexKind::Lane:
    return terms.mod(model.flatThread, width);
  case IndexKind::Warp:
    return model.warp;
  case IndexKind::WarpSize:
    return width;
  case IndexKind::WarpCount: {
    Term threads = terms.mul(terms.mul(model.blockDim[0], model.blockDim[1]), model.blockDim[2]);
    return terms.div(terms.add(threads, model.warpSize - 1), width);
  }
  }
  llvm_unreachable("unhandled index kind");
}

/// A last member `T name[1]` stands for an array of any length.
bool Walker::endsInOpenArray(Type type) {
  SmallVector<FieldOp> fields = fieldsOf(type);
  if (fields.empty())
    return false;
  auto array = dyn_cast<ArrayType>(fields.back().getType());
  return array ? array.getSize() <= 1 : endsInOpenArray(fields.back().getType());
}

void Walker::bindKernelParameter(ParamOp param, unsigned position, ArrayRef<ParamOp> params) {
  Type type = param.getType().getElement();
  if (param.getIndex()) {
    values[param] = newObject(param, type, indexValue(*param.getIndex(), {}, type));
    return;
  }
  // Parameters that a launch gives one expression are all the first of them.
  ParamOp origin = param;
  mlir::ArrayAttr arguments = model.launch.arguments;
  mlir::Attribute argument =
      arguments && arguments.size() == params.size() ? arguments[position] : mlir::Attribute();
  if (isa_and_nonnull<mlir::StringAttr>(argument))
    origin = params[llvm::find(arguments, argument) - arguments.begin()];

  auto pointer = dyn_cast<PointerType>(type);
  bool isResource = pointer || param.getReference() || isa<TextureType>(type);
  RefType place = pointer && !param.getReference() ? pointer.getPlace() : param.getType();
  Buffer buffer{.name = origin.getName().str(), .origin = origin};
  buffer.texture = isa<TextureType>(type);
  if (!isResource || (!buffer.texture && place.getSpace() == Space::Constant))
    buffer.space = Space::Constant;
  if ((buffer.dynamic = place.getSpace() == Space::Threadgroup))
    buffer.space = Space::Threadgroup;
  bool single = !pointer || param.getReference();
  if (single && !buffer.texture && !endsInOpenArray(type))
    buffer.size = sizeOf(type);
  Term base = baseOf(bufferFor(origin, isResource, buffer, {place.getElement(), single}));

  if (param.getReference()) {
    values[param] = buffer.texture ? newObject(param, type, base) : base;
    return;
  }
  Term value = isResource ? base : contents(base, type, {});
  auto number = dyn_cast_or_null<mlir::IntegerAttr>(argument);
  if (auto integer = dyn_cast<mlir::IntegerType>(type); integer && number)
    value = integerConversion(terms, terms.constant(number.getValue().getSExtValue()), integer);
  else if (param.getForeignAttribute() && !isResource)
    value = unknown(type);
  values[param] = newObject(param, type, value);
}

Term Walker::globalAddress(GlobalRefOp op) {
  auto global = builder.symbols.lookup<GlobalOp>(op.getGlobalAttr().getAttr());
  Type type = op.getType().getElement();
  if (!global)
    return unknownBase();
  // A small table of constants is as good as a private one.
  constexpr int64_t maxTableBytes = 128;
  if (global.getFixed() && yielded(global.getInit()) && sizeOf(type) <= maxTableBytes &&
      !llvm::is_contained(initializing, global)) {
    initializing.push_back(global);
    Term value = walkYield(global.getInit());
    initializing.pop_back();
    return newObject(op, type, value);
  }
  Buffer buffer{.name = global.getSourceName().str(), .origin = global};
  if (global.getStorage() == Space::Threadgroup || global.getStorage() == Space::Constant)
    buffer.space = global.getStorage();
  return declaredBuffer(buffer, type);
}

/// All of CUDA's `extern __shared__` arrays are one buffer.
Term Walker::declaredBuffer(Buffer buffer, Type type) {
  if (int64_t size = sizeOf(type))
    buffer.size = size;
  buffer.dynamic = buffer.space == Space::Threadgroup && !buffer.size;
  Operation *key = buffer.dynamic ? model.kernel : buffer.origin;
  return baseOf(bufferFor(key, 0, buffer, {type, true}));
}

void Walker::assume(Term fact) {
  constexpr size_t maxFacts = 32;
  for (Term conjunct : conjunctsOf(fact))
    if (!conjunct->isConstant() && state.facts.size() < maxFacts &&
        !llvm::is_contained(state.facts, conjunct)) {
      state.facts.push_back(conjunct);
      premises[conjunct] = terms.all(state.guard);
    }
}

/// If `fact` equates a parameter or an extent to something else that is fixed, the next walk uses
/// that in its place.
void Walker::pin(Term fact) {
  Substitution known = pins;
  fact = terms.substitute(fact, known);
  if (!fact->is(Kind::Zero) || !fact->isFixed())
    return;
  Term difference = fact->arguments[0];
  Polynomial polynomial(difference);
  for (auto [atom, weight] : llvm::reverse(polynomial.parts)) {
    Term value = terms.sub(atom, terms.mul(difference, weight));
    bool isExtent = atom->is(Kind::BlockDim) || atom->is(Kind::GridDim);
    if (std::abs(weight) != 1 || model.mentions(value, atom) ||
        !(atom->is(Kind::Parameter) || (isExtent && value->isConstant() && value->value > 0)))
      continue;
    if (isExtent)
      (atom->is(Kind::BlockDim) ? model.launch.block : model.launch.grid)[atom->value] =
          value->value;
    Substitution latest{{atom, value}};
    for (auto &entry : pins)
      entry.second = terms.substitute(entry.second, latest);
    pins[atom] = value;
    learnt = true;
    return;
  }
}

Point Walker::here(Operation *op) {
  return {op, frames.back().path, order++, loops, terms.all(state.guard), terms.all(state.facts)};
}

void Walker::noteGap(Operation *op, GapKind kind) {
  model.gaps.push_back({op, frames.back().path, kind});
}

Term Walker::situated(Kind kind, unsigned traits, Range range, Site site, uint32_t rounds) {
  Term none = terms.constant(0);
  SmallVector<Term, 8> arguments(6, none);
  if (traits & Varying)
    llvm::copy(model.block, arguments.begin());
  if (traits & PerThread)
    llvm::copy(model.thread, arguments.begin() + 3);
  else if (traits & PerWarp)
    arguments[3] = model.warp;
  for (unsigned depth = 0; depth < loops.size(); ++depth)
    arguments.push_back(rounds >> depth & 1 ? terms.round(depth) : none);
  site.depth = loops.size();
  site.loop = loops.empty() ? 0 : loops.back();
  site.perWarp = (traits & WithinBlock) == PerWarp;
  model.sites.push_back(std::move(site));
  return terms.atom(kind, model.sites.size() - 1, arguments, range, traits & ~Varying);
}

Term Walker::unknown(Type type, unsigned traits) {
  if (holdsAddress(type))
    return somewhereIn(unknownBase(), traits);
  return situated(Kind::Unknown, traits | Signed, rangeOf(type));
}

/// Forgets how a value was computed once that has become too long a story.
Term Walker::blur(Term term) {
  // A pointer has a level for each case of the switch that sets it, and the last may be the fault.
  unsigned maxDepth = followsPointers ? 1024 : 96;
  if (term->depth <= maxDepth)
    return term;
  Site site;
  llvm::append_range(site.bases, basesIn(term));
  Term blurred = situated(Kind::Unknown, term->traits | Vague | Signed, term->range,
                          std::move(site), term->rounds);
  return term->isPredicate() ? terms.nonZero(blurred) : blurred;
}
