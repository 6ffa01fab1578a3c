// Calls, builtins, barriers, and code that kerf does not model.

#include "Walker.h"
#include "Wrapping.h"
#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Helpers.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"

using namespace kerf;
using namespace kerf::races;

static constexpr size_t maxCallDepth = 48;

static bool mayHoldBarrier(FuncOp function, const mlir::SymbolTable &symbols) {
  bool found = false;
  for (FuncOp reached : reachableFrom(function, symbols))
    reached.walk([&](Operation *op) {
      auto builtin = dyn_cast<BuiltinOp>(op);
      found |= isa<BarrierOp, OpaqueOp>(op) ||
               (builtin && builtin.getBuiltin().effect == BuiltinEffect::BlockVote);
    });
  return found;
}

Term Walker::walkCall(CallOp op) {
  FuncOp callee = calleeOf(op, &builder.symbols);
  if (std::optional<Term> summary = summariseHelper(op, callee.getSourceName()))
    return *summary;
  // The prelude's loop over bytes would lose a pointer or an index that it copies.
  if (unroll && callee.getLibrary() && callee.getSourceName() == "memcpy" &&
      op->getNumOperands() == 3 && valueOf(op->getOperand(2))->isConstant())
    return moveBytes(op, /*copies=*/true);
  if (frames.size() > maxCallDepth ||
      llvm::any_of(frames, [&](const Frame &frame) { return frame.function == callee; }))
    return walkOpaque(op, frames.size() > maxCallDepth ? GapKind::CallDepth : GapKind::Recursion,
                      true, mayHoldBarrier(callee, builder.symbols));

  size_t loans = lent.size();
  if (std::optional<unsigned> update = updateAt(op))
    for (Value argument : op.getArguments())
      if (llvm::is_contained(model.updates[*update].update->mentions, argument))
        lent.push_back({*update, valueOf(argument), sizeOf(valueType(argument.getType()))});

  unsigned outer = frames.back().path;
  auto [entry, isNew] = pathIndices.try_emplace({op, outer}, model.paths.size());
  if (isNew) {
    model.paths.push_back(CallPath(model.paths[outer]));
    model.paths.back().push_back(op);
  }
  frames.push_back({callee, entry->second});
  size_t depth = state.guard.size(), callers = declared.size();
  unsigned trapsBefore = traps;
  for (auto [param, argument] : llvm::zip(callee.getParams(), op.getArguments())) {
    Term value = valueOf(argument);
    values[param] =
        param.getReference() ? value : newObject(param, param.getType().getElement(), value);
  }
  walkBlock(*callee.getBody());
  state.objects[Result] = terms.undefined();
  jump(frames.back().returns);
  state = mergeAll(std::move(frames.back().returns));
  frames.pop_back();
  lent.truncate(loans);

  if (state.live && traps == trapsBefore)
    state.guard.truncate(depth);
  endObjects(callers);
  return takeResult();
}

Type races::pointeeOf(Value address) {
  auto pointer = dyn_cast<PointerType>(address.getType());
  auto conversion = address.getDefiningOp<CastOp>();
  if (pointer && isVoid(pointer.getElement()) && conversion)
    return pointeeOf(conversion.getOperand());
  return pointer ? pointer.getElement() : valueType(address.getType());
}

std::optional<Term> Walker::summariseHelper(Operation *op, StringRef name) {
  const HelperInfo *summary = findHelper(name);
  if (!summary || summary->role == HelperRole::Other || summary->role == HelperRole::Pure)
    return std::nullopt;
  bool isHeldBack = summary->role == HelperRole::Combined || summary->role == HelperRole::Exact;
  unsigned position = isHeldBack ? 1 : 0;
  Type result = op->getResult(0).getType();
  if (summary->role == HelperRole::Bookkeeping)
    return situated(Kind::Unknown, Varying | Vague);
  if (op->getNumOperands() <= position ||
      !isa<PointerType, RefType>(op->getOperand(position).getType()))
    return std::nullopt;
  Value address = op->getOperand(position);
  Term last = valueOf(op->getOperands().back());
  if (summary->role == HelperRole::Identity)
    return valueOf(address);
  if (summary->role == HelperRole::Row) {
    if (isa<CallOp>(op))
      return std::nullopt;
    return terms.add(valueOf(address), terms.mul(last, sizeOf(pointeeOf(address))));
  }

  bool isExact = summary->role == HelperRole::Atomic || isHeldBack;
  std::optional<AtomicKind> kind = isExact ? summary->kind : std::nullopt;
  if (isa<RefType>(op->getOperands().back().getType()))
    last = load(op, op->getOperands().back());
  Term found = walkAtomic(op, valueOf(address), pointeeOf(address), kind, last);
  // A best value's index changes with it.
  for (Value argument : op->getOperands().drop_back())
    if (summary->role == HelperRole::Atomic && argument != address &&
        isa<PointerType>(argument.getType()))
      walkAtomic(op, valueOf(argument), pointeeOf(argument), std::nullopt, last);
  // A compare-exchange leaves what it found in the variable that it is given.
  for (Value argument : op->getOperands().drop_front(position + 1))
    if (auto place = dyn_cast<RefType>(argument.getType()); place && !place.getIsConst())
      store(op, argument, found);
  return isBool(result) ? terms.nonZero(terms.function("exchanged", found)) : found;
}

Term Walker::walkBuiltin(BuiltinOp op) {
  const Builtin &row = op.getBuiltin();
  Type type = op.getType();
  Value first = op.getArguments().empty() ? Value() : op.getArguments().front();
  size_t firstSite = model.sites.size();
  auto noteCall = [&](Term result) {
    if (result->is(Kind::Unknown) && static_cast<size_t>(result->value) >= firstSite)
      model.sites[result->value].call = {
          op, llvm::map_to_vector(op.getArguments(), [&](Value v) { return valueOf(v); }),
          terms.all(state.guard)};
    return result;
  };
  switch (row.effect) {
  case BuiltinEffect::Componentwise:
  case BuiltinEffect::Pure:
    return pureBuiltin(op);
  case BuiltinEffect::Outputs: {
    Term result = terms.function(row.name, valueOf(first));
    for (auto [index, argument] : llvm::enumerate(op.getArguments()))
      if (isa<PointerType, RefType>(argument.getType()))
        write(op, valueOf(argument), pointeeOf(argument),
              terms.function("output", {result, terms.constant(index)}), AccessKind::Write);
    return result;
  }
  case BuiltinEffect::Loads:
    return read(op, valueOf(first), type, true);
  case BuiltinEffect::WarpVarying:
  case BuiltinEffect::WarpUniform:
    return noteCall(warpBuiltin(op));
  case BuiltinEffect::BlockVote:
    passBlockBarrier(op, {SharedMemory, DeviceMemory, TextureMemory});
    return noteCall(situated(Kind::Unknown, PerBlock | OnData | Vague, natural));
  case BuiltinEffect::ReadsTexture:
  case BuiltinEffect::WritesTexture:
    return accessTexture(op, row.effect == BuiltinEffect::WritesTexture);
  case BuiltinEffect::UsesTextureObject:
    return noteCall(walkOpaque(op, GapKind::Unmodelled, false));
  case BuiltinEffect::Assumes:
    for (Term fact : conjunctsOf(terms.nonZero(valueOf(first)))) {
      if (state.guard.empty())
        pin(fact);
      assume(fact);
    }
    return terms.undefined();
  case BuiltinEffect::Allocates: {
    unsigned heap = bufferFor(op, 0, {.name = "malloc()", .indirect = true}, {.fresh = true});
    return baseOf(heap, llvm::to_vector(llvm::concat<Term>(model.block, model.thread)));
  }
  case BuiltinEffect::External:
    if (row.name == "trap" || row.name == "unreachable") {
      ++traps;
      state.live = false;
    }
    return unknown(type);
  }
  llvm_unreachable("unhandled builtin effect");
}

/// Null for a function that is not followed.
static Term integerBuiltin(Terms &terms, StringRef name, ArrayRef<Term> operands,
                           mlir::IntegerType type) {
  auto extreme = [&](Term left, Term right, bool least) {
    left = wrappedValue(terms, left, type);
    right = wrappedValue(terms, right, type);
    if (type.isSigned() || (!mayBeNegative(left) && !mayBeNegative(right)) ||
        (left->isFixed() && !mayBeNegative(right)) || (right->isFixed() && !mayBeNegative(left)))
      return least ? terms.min(left, right) : terms.max(left, right);
    BinaryKind order = least ? BinaryKind::Lt : BinaryKind::Gt;
    return terms.select(integerOperation(terms, order, left, right, type), left, right);
  };
  if (operands.size() == 1 && name == "abs")
    return terms.max(terms.max(operands[0], terms.mul(operands[0], -1)), terms.constant(0));
  if (operands.size() == 2 && (name == "min" || name == "max"))
    return extreme(operands[0], operands[1], name == "min");
  if (operands.size() == 2 && name == "mul24")
    return integerOperation(terms, BinaryKind::Mul, operands[0], operands[1], type);
  if (operands.size() == 3 && name == "clamp")
    return extreme(extreme(operands[0], operands[1], false), operands[2], true);
  if (operands.size() == 3 && name == "select")
    return terms.select(terms.nonZero(operands[2]), operands[1], operands[0]);

  static constexpr std::pair<StringRef, int (*)(uint32_t)> counts[] = {
      {"popcount", [](uint32_t bits) { return llvm::popcount(bits); }},
      {"clz", [](uint32_t bits) { return llvm::countl_zero(bits); }},
      {"ctz", [](uint32_t bits) { return llvm::countr_zero(bits); }},
      {"ffs", [](uint32_t bits) { return bits ? llvm::countr_zero(bits) + 1 : 0; }}};
  for (auto [counter, count] : counts) {
    if (name != counter)
      continue;
    if (operands[0]->isConstant() && type.getWidth() == 32)
      return terms.constant(count(operands[0]->value));
    return terms.function(name, operands, {0, type.getWidth()});
  }
  return nullptr;
}

Term Walker::pureBuiltin(BuiltinOp op) {
  StringRef name = op.getName();
  SmallVector<Term> operands =
      llvm::map_to_vector(op.getArguments(), [&](Value argument) { return valueOf(argument); });
  Type first = operands.empty() ? op.getType() : op.getArguments().front().getType();
  auto lanesAt = [&](unsigned index) {
    SmallVector<Term> lanes;
    for (auto [argument, value] : llvm::zip(op.getArguments(), operands))
      lanes.push_back(lane(value, argument.getType(), index));
    return lanes;
  };
  // What the host has settled is a parameter like any other.
  auto asked = [&](Range range) {
    return terms.atom(Kind::Parameter, -1 - (&op.getBuiltin() - allBuiltins().data()), operands,
                      range, OnParameter);
  };
  if (isa<TextureType>(valueType(first))) {
    operands[0] = loadIfPlace(op, op.getArguments().front());
    Term size = asked(positive);
    model.parameterNames.try_emplace(size, "the " + name.drop_front(strlen("texture_")).str());
    return size;
  }
  if (name == "function_constant_defined" && operands[0]->is(Kind::Parameter)) {
    Term isDefined = asked(boolean);
    model.parameterNames.try_emplace(isDefined, "is_function_constant_defined(" +
                                                    model.parameterNames.lookup(operands[0]) + ")");
    return isDefined;
  }
  auto vector = dyn_cast<VecType>(first);
  if (vector && (name == "all" || name == "any")) {
    SmallVector<Term> tests;
    for (unsigned index = 0; index < vector.getSize(); ++index)
      tests.push_back(terms.nonZero(lanesAt(index)[0]));
    return name == "all" ? terms.all(tests) : terms.any(tests);
  }
  auto integer = dyn_cast<mlir::IntegerType>(scalarType(first));
  if (!integer || operands.empty() || op.getBuiltin().effect != BuiltinEffect::Componentwise)
    return terms.function(name, operands, rangeOf(op.getType()));
  return mapLanes(op.getType(), [&](unsigned index) {
    SmallVector<Term> lanes = lanesAt(index);
    Term known = integerBuiltin(terms, name, lanes, integer);
    return known ? known : terms.function(name, lanes, rangeOf(scalarType(op.getType())));
  });
}

Term Walker::loadIfPlace(Operation *op, Value value) {
  return isa<RefType>(value.getType()) ? load(op, value) : valueOf(value);
}

static bool isFullMask(Term mask) { return mask->equals(-1) || mask->equals(UINT32_MAX); }

Term Walker::warpBuiltin(BuiltinOp op) {
  model.hasWarpOperations = true;
  model.synchronisations.push_back({here(op)});
  StringRef name = op.getName();
  mlir::OperandRange arguments = op.getArguments();
  model.synchronisations.back().awaitsWarp =
      !name.starts_with("simd_") && !arguments.empty() && isFullMask(valueOf(arguments[0]));
  bool divergent = terms.all(state.guard)->has(PerThread);
  if (name == "simd_is_first") {
    Term first = divergent ? situated(Kind::Unknown, PerWarp | Vague, {0, model.warpSize - 1})
                           : terms.constant(0);
    return terms.equal(terms.mod(model.flatThread, terms.constant(model.warpSize)), first);
  }
  bool uniform = op.getBuiltin().effect == BuiltinEffect::WarpUniform;
  bool copies = name.starts_with("shfl") || name.starts_with("simd_shuffle") ||
                name.starts_with("simd_broadcast");
  unsigned source = name.starts_with("shfl");
  if (copies && source < arguments.size()) {
    Term value = valueOf(arguments[source]);
    if (!value->has(PerThread))
      return value;
    if ((name == "shfl" || name == "simd_shuffle") && source + 1 < arguments.size())
      uniform = !valueOf(arguments[source + 1])->has(PerThread) &&
                (arguments.size() < 4 || valueOf(arguments[3])->equals(model.warpSize));
    if (value->has(HoldsAddress))
      return somewhereIn(basesIn(value), uniform ? PerWarp : Varying);
  }
  // Lanes that name different masks are different groups, and which lanes are active is chance.
  if (!name.starts_with("simd_"))
    uniform &= !arguments.empty() && !valueOf(arguments[0])->has(PerThread);
  return unknown(op.getType(), (uniform ? PerWarp : Varying) | OnData | Vague);
}

/// Each texel is a row of one byte.
Term Walker::accessTexture(BuiltinOp op, bool writes) {
  SmallVector<Term> coordinates;
  for (Value argument : op.getArguments().drop_front(writes ? 2 : 1)) {
    auto vector = dyn_cast<VecType>(argument.getType());
    for (unsigned index = 0; index < (vector ? vector.getSize() : 1); ++index)
      coordinates.push_back(lane(valueOf(argument), argument.getType(), index));
  }
  // An omitted level is level 0.
  constexpr size_t maxCoordinates = 5;
  coordinates.resize(std::max(coordinates.size(), maxCoordinates), terms.constant(0));
  Term texture = loadIfPlace(op, op.getArguments().front());
  SmallVector<Term> inputs{texture};
  inputs.append(coordinates);
  for (Pointee target : resolve(texture)) {
    if (!target.base->is(Kind::Base))
      continue;
    inputs.append(stampOf(target.base->value));
    Event &event = record(op, target, writes ? AccessKind::Write : AccessKind::Read, nullptr);
    event.footprint.rows.append(coordinates);
    event.type = writes ? op.getArguments()[1].getType() : op.getType();
    event.value = writes ? valueOf(op.getArguments()[1]) : nullptr;
  }
  return terms.function("texel", inputs, rangeOf(op.getType()));
}

void Walker::advance(unsigned slot) {
  state.objects[slot] = terms.add(state.objects.lookup(slot), 1);
  ++epoch;
  if (!loops.empty())
    writes.push_back({.object = slot});
}

void Walker::passBlockBarrier(Operation *op, ArrayRef<Memory> memories) {
  Synchronisation barrier{here(op), true};
  barrier.count = state.objects.lookup(AllBlockBarriers);
  // Its facts also speak of the threads that skip it.
  barrier.facts = terms.all(llvm::map_to_vector(state.facts, [&](Term fact) {
    Term premise = premises.lookup(fact);
    return fact->has(Varying) && premise->has(Varying) ? terms.any({terms.negate(premise), fact})
                                                       : fact;
  }));
  model.synchronisations.push_back(barrier);
  advance(AllBlockBarriers);
  for (Memory memory : memories)
    advance(BlockBarriers + static_cast<unsigned>(memory));
}

void Walker::walkBarrier(BarrierOp op) {
  SmallVector<Memory> memories;
  if (op.getThreadgroup() || barriersOrderAll)
    memories.push_back(SharedMemory);
  if (op.getDevice() || barriersOrderAll)
    memories.push_back(DeviceMemory);
  if (op.getTexture() || barriersOrderAll)
    memories.push_back(TextureMemory);
  if (op.getScope() == Scope::Device)
    advance(GridBarriers);
  if (op.getScope() != Scope::Warp)
    return passBlockBarrier(op, memories);
  passWarpBarrier(op, op.getMask() ? valueOf(op.getMask()) : terms.constant(-1), memories);
}

/// The toolkit's cooperative groups synchronise through intrinsics that have no op of their own.
bool Walker::walkToolkitBarrier(OpaqueOp op) {
  if (plainOperands(op).size() != 1)
    return false;
  Term argument = valueOf(op.getArguments().front());
  if (op.getBarrier() == Scope::Block && argument->equals(0))
    passBlockBarrier(op, {SharedMemory, DeviceMemory});
  else if (op.getBarrier() == Scope::Warp)
    passWarpBarrier(op, argument, {SharedMemory, DeviceMemory});
  else
    return false;
  return true;
}

/// Something on which two lanes agree just if they do on `mask`. For an aligned tile that is its
/// number, of which proofs make more than of a shift.
Term Walker::groupOfLanes(Term mask) {
  auto word = cast<mlir::IntegerType>(uintType(model.kernel.getContext()));
  Term lane = indexValue(IndexKind::Lane, {}, word);
  for (int64_t size = 2; size < model.warpSize; size *= 2) {
    Term tile = terms.div(lane, terms.constant(size));
    if (mask == integerOperation(terms, BinaryKind::Shl, terms.constant((int64_t{1} << size) - 1),
                                 terms.mul(tile, size), word))
      return terms.div(model.flatThread, terms.constant(size));
  }
  return mask;
}

void Walker::passWarpBarrier(Operation *op, Term mask, ArrayRef<Memory> memories) {
  model.hasWarpOperations = true;
  model.synchronisations.push_back({here(op)});
  if (!isFullMask(mask)) {
    model.synchronisations.back().mask = groupOfLanes(mask);
    return advance(MaybeWarpBarriers);
  }
  model.synchronisations.back().awaitsWarp = sourceLanguage(model.kernel) == Language::CUDA;
  for (Memory memory : memories)
    advance(WarpBarriers + static_cast<unsigned>(memory));
}
