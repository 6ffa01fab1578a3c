// Loads, stores and atomics, and the events that they leave in the model.

#include "Walker.h"
#include "Wrapping.h"
#include "kerf/Dialect/Trees.h"
#include "kerf/Support/GeneratedNames.h"

using namespace kerf;
using namespace kerf::races;

/// The swizzle that makes `place` several components of a vector, or null.
static SwizzleOp scatteredLanes(Value place) {
  auto swizzle = place.getDefiningOp<SwizzleOp>();
  return swizzle && swizzle.getLanes().size() > 1 ? swizzle : nullptr;
}

Term Walker::laneAddress(Value place, unsigned lane) {
  if (SwizzleOp swizzle = scatteredLanes(place))
    return laneAddress(swizzle.getBase(), swizzle.getLanes()[lane]);
  return terms.add(valueOf(place), lane * sizeOf(scalarType(valueType(place.getType()))));
}

/// The array of which `place` is an element, through the decay to a pointer; or else its parent.
static Value parentOf(Value place) {
  Operation *op = place.getDefiningOp();
  if (!isa<SubscriptOp, MemberOp, SwizzleOp>(op))
    return nullptr;
  Value base = op->getOperand(0);
  if (auto decay = base.getDefiningOp<CastOp>(); decay && decay.getKind() == CastKind::Decay)
    return decay.getOperand();
  return isa<RefType>(base.getType()) ? base : nullptr;
}

/// That each subscript on the way to `place` is within its array.
Term Walker::boundsOf(Value place) {
  SmallVector<Term> bounds;
  for (Value parent; (parent = parentOf(place)); place = parent) {
    auto subscript = place.getDefiningOp<SubscriptOp>();
    auto array = dyn_cast<ArrayType>(valueType(parent.getType()));
    if (!subscript || !array || array.getSize() < 2)
      continue;
    Term index = asIndex(model, valueOf(subscript.getIndex()));
    if (index->isConstant())
      continue;
    bounds.push_back(terms.nonNegative(index));
    bounds.push_back(terms.less(index, terms.constant(array.getSize())));
  }
  return terms.all(bounds);
}

/// Adds what the place's type and subscripts say to the events from `first` on. A bound on a
/// thread's position limits the block, so it holds for later accesses too.
void Walker::annotate(size_t first, Value place) {
  if (first == model.events.size())
    return;
  Term bounds = boundsOf(place);
  for (Event &event : llvm::drop_begin(model.events, first)) {
    event.facts = terms.all({event.facts, bounds});
    event.isVolatile = cast<RefType>(place.getType()).getIsVolatile();
  }
  for (Term bound : conjunctsOf(bounds))
    if (!bound->rounds && !bound->has(OnData | Vague | OnParameter | PerBlock))
      assume(bound);
}

Term Walker::load(Operation *op, Value place, bool isRecorded) {
  Type type = valueType(place.getType());
  size_t first = model.events.size();
  Term value = !scatteredLanes(place)
                   ? read(op, valueOf(place), type, isRecorded)
                   : mapLanes(type, [&](unsigned lane) {
                       return read(op, laneAddress(place, lane), scalarType(type), isRecorded);
                     });
  annotate(first, place);
  return value;
}

void Walker::store(Operation *op, Value place, Term value, AccessKind kind) {
  Type type = valueType(place.getType());
  size_t first = model.events.size();
  if (SwizzleOp swizzle = scatteredLanes(place)) {
    for (unsigned index = 0; index < swizzle.getLanes().size(); ++index)
      write(op, laneAddress(place, index), scalarType(type), lane(value, type, index), kind);
  } else {
    write(op, valueOf(place), type, value, kind);
  }
  if (componentsRewriteVectors && model.events.size() > first)
    recordVectorRewrite(op, place, kind);
  annotate(first, place);
}

void Walker::recordVectorRewrite(Operation *op, Value place, AccessKind kind) {
  Value vector = parentOf(place);
  if (!vector || !isa<VecType>(valueType(vector.getType())))
    return;
  Term component = terms.sub(laneAddress(place, 0), valueOf(vector));
  for (const Pointee &target : resolve(valueOf(vector))) {
    if (target.base->is(Kind::Local))
      continue;
    Event &event = record(op, target, kind, valueType(vector.getType()));
    event.rewritesVector = true;
    event.value = component;
  }
}

static bool mayBePrivate(ArrayRef<Pointee> targets) {
  return llvm::any_of(targets, [](const Pointee &target) { return target.base->is(Kind::Local); });
}

/// What the block's first thread has left in a shared variable that nothing else writes; or null.
Term Walker::broadcastValue(const Pointee &target, Type type) {
  BufferShape &shape = shapes[target.base->value];
  const Event *store = shape.writers.size() == 1 ? model.eventAt(shape.lastStore) : nullptr;
  if (!store || model.buffers[store->buffer].space != Space::Threadgroup ||
      store->kind != AccessKind::Write || store->update || store->type != type ||
      store->rewritesVector || !target.offset->isConstant() ||
      store->footprint.offset != target.offset ||
      ArrayRef(loops).take_front(store->loops.size()) != ArrayRef(store->loops))
    return nullptr;
  Substitution first;
  SmallVector<Term> guard = conjunctsOf(store->guard);
  bool elected = true;
  for (Term index : model.thread) {
    first[index] = terms.constant(0);
    elected &= index->isConstant() || llvm::is_contained(guard, terms.zero(index));
  }
  elected |= llvm::is_contained(guard, terms.zero(model.flatThread));
  bool hasRun = llvm::all_of(guard, [&](Term condition) {
    return condition->has(WithinBlock) ? terms.substitute(condition, first)->equals(1)
                                       : llvm::is_contained(state.guard, condition);
  });
  if (!hasRun || (!elected && store->value->has(WithinBlock)))
    return nullptr;
  shape.forwarded = true;
  return terms.substitute(store->value, first);
}

Term Walker::read(Operation *op, Term address, Type type, bool isRecorded) {
  if (followsPointers)
    noteDereference(op, address);
  Term result = terms.undefined();
  for (const Pointee &target : resolve(address)) {
    Term value = nullptr;
    if (unsigned index = target.base->value; target.base->is(Kind::Local)) {
      value = part(state.objects.lookup_or(index, terms.undefined()), objects[index].size,
                   target.offset, type);
    } else {
      if (!(value = broadcastValue(target, type)))
        value = contents(terms.add(target.base, target.offset), type, stampOf(index));
      // What a trial walk records is thrown away, and only its stores have a say in later values.
      if (isRecorded && !followsPointers && trials == 0)
        record(op, target, AccessKind::Read, type).found = value;
    }
    result = terms.select(target.condition, value, result);
  }
  return result;
}

void Walker::write(Operation *op, Term address, Type type, Term value, AccessKind kind) {
  if (followsPointers)
    noteStore(op, address, type, value);
  SmallVector<Pointee, 1> targets = resolve(address);
  for (const Pointee &target : targets) {
    if (target.base->is(Kind::Local))
      writePrivate(target, type, value, targets.size() == 1);
    if (target.base->is(Kind::Local) || followsPointers)
      continue;
    Event &event = record(op, target, kind, type);
    event.value = value;
    event.mayBePrivate = mayBePrivate(targets);
    noteStoredPointers(target.base->value, value);
  }
}

/// Pointers that the kernel stores may lead anywhere within what they were derived from. Only
/// fresh memory keeps the rows of a table apart.
void Walker::noteStoredPointers(unsigned buffer, Term value) {
  if (value->is(Kind::Image))
    return;
  for (Term base : basesIn(value)) {
    if (base->is(Kind::Base) && shapes[base->value].fresh &&
        model.buffers[buffer].space != Space::Threadgroup)
      continue;
    if (!llvm::is_contained(shapes[buffer].storedBases, base)) {
      shapes[buffer].storedBases.push_back(base);
      learnt |= shapes[buffer].loaded;
    }
  }
}

void Walker::writePrivate(const Pointee &target, Type type, Term value, bool certain) {
  unsigned object = target.base->value;
  if (objects[object].standsFor)
    return;
  int64_t size = objects[object].size;
  Term old = state.objects.lookup_or(object, terms.undefined());
  Term changed = type ? insert(old, size, target.offset, sizeOf(type), value) : value;
  state.objects[object] = certain ? changed : blur(terms.select(target.condition, changed, old));
  if (loops.empty())
    return;
  if (!type || !target.offset->isConstant())
    writes.push_back({.object = object});
  else
    noteCells(object, target.offset->value, type);
}

/// Integer vectors and small structs are followed through loops member by member.
void Walker::noteCells(unsigned object, int64_t offset, Type type) {
  constexpr int64_t maxSplitBytes = 64;
  auto vector = dyn_cast<VecType>(type);
  if (vector && vector.getElement().isInteger()) {
    for (unsigned lane = 0; lane < vector.getSize(); ++lane)
      noteCells(object, offset + lane * sizeOf(vector.getElement()), vector.getElement());
  } else if (isa<StructType>(type) && sizeOf(type) <= maxSplitBytes) {
    for (FieldOp field : fieldsOf(type))
      noteCells(object, offset + field.getOffset(), field.getType());
  } else {
    writes.push_back({object, offset, type, 0, isBool(type) ? boolean : natural});
  }
}

/// The `p` of `p_data`, `p_offsets` or `p_offsets1`; empty for other names.
static StringRef tableStem(StringRef name, bool offsetsOnly) {
  if (!offsetsOnly && name.consume_back(generated::data))
    return name;
  name = name.rtrim("0123456789");
  return name.consume_back(generated::offsets) ? name : "";
}

/// In a flattened table, an entry of the offsets picks a row just as a pointer would.
Footprint Walker::footprintOf(const Pointee &target, int64_t size) {
  Footprint footprint{SmallVector<Term, 1>(target.base->arguments), terms.recombine(target.offset),
                      size};
  StringRef stem = tableStem(model.buffers[target.base->value].name, false);
  if (stem.empty())
    return footprint;
  for (auto [entry, weight] : Polynomial(target.offset).parts) {
    if ((!entry->is(Kind::Load) && !entry->is(Kind::Parameter)) || weight <= 0 ||
        shapes[entry->value].written || tableStem(model.buffers[entry->value].name, true) != stem)
      continue;
    SmallVector<Pointee, 1> slots = resolve(entry->arguments[0]);
    if (slots.size() != 1)
      continue;
    Footprint slot = footprintOf(slots[0], 0);
    footprint.rows.append(slot.rows);
    footprint.rows.push_back(slot.offset);
    footprint.offset = terms.sub(footprint.offset, terms.mul(entry, weight));
    footprint.flattened = true;
    break;
  }
  return footprint;
}

Phase Walker::phaseOf(unsigned buffer) {
  unsigned memory = memoryOf(model.buffers[buffer]);
  auto count = [&](unsigned slot) { return state.objects.lookup(slot); };
  Term unseen = count(MaybeGridBarriers);
  return {count(WarpBarriers + memory),
          count(BlockBarriers + memory),
          count(GridBarriers),
          count(MaybeWarpBarriers),
          shapes[buffer].exposed ? terms.add(unseen, count(Exposures)) : unseen,
          count(AllBlockBarriers)};
}

Event &Walker::record(Operation *op, Pointee target, AccessKind kind, Type type) {
  Term index = std::exchange(target.offset, asIndex(model, target.offset));
  Event event{here(op)};
  event.buffer = target.base->value;
  event.kind = kind;
  event.type = type;
  event.footprint = footprintOf(target, type ? sizeOf(type) : 1);
  event.guard = terms.all({event.guard, target.condition});
  event.facts =
      terms.all({event.facts, indexFacts(model, index, terms.all({event.guard, event.facts}))});
  event.choice = target.condition;
  event.afterWait = waited;
  event.update = updateAt(op);
  for (const Lent &loan : lent) {
    Term gap = terms.sub(terms.add(target.base, index), loan.address);
    if (!event.update && kind == AccessKind::Read && gap->range.within({0, loan.size - 1}))
      event.update = loan.update;
  }

  for (auto [part, weight] : Polynomial(target.offset).parts)
    for (Term factor : part->is(Kind::Product) ? part->arguments : ArrayRef<Term>())
      if (factor->is(Kind::Parameter))
        model.indexParameters.insert(factor);

  const Buffer &buffer = model.buffers[event.buffer];
  // A pointer that a kernel is given may lead into the middle of its buffer.
  if ((buffer.size || buffer.dynamic) && !target.offset->isConstant())
    event.facts = terms.all({event.facts, terms.nonNegative(target.offset)});
  if (buffer.size && !target.offset->isConstant()) {
    Term last = terms.constant(*buffer.size - event.footprint.size);
    event.facts = terms.all({event.facts, terms.atMost(target.offset, last)});
  }
  event.phase = phaseOf(event.buffer);

  if (BufferShape &shape = shapes[event.buffer]; event.writes()) {
    learnt |= !shape.written && shape.loaded && buffer.space != Space::Threadgroup;
    shape.written = true;
    ++shape.version;
    learnt |= shape.writers.insert({op, event.path}).second && shape.forwarded;
    shape.lastStore = event.order;
  }
  return model.events.emplace_back(std::move(event));
}

std::optional<unsigned> Walker::updateAt(Operation *op) {
  const Frame &frame = frames.back();
  const Update *update = followsPointers ? nullptr : builder.updateOf(op, frame.function);
  if (!update)
    return std::nullopt;
  auto [entry, isNew] =
      updateIndices.try_emplace({update->store, frame.path}, model.updates.size());
  if (isNew)
    model.updates.push_back({update, frame.path});
  return entry->second;
}

/// 1 or -1 if the update only ever counts up or down, by what its stores say.
static int directionOf(const Update &update) {
  if (update.kind)
    return update.kind == AtomicKind::Add ? 1 : update.kind == AtomicKind::Sub ? -1 : 0;
  auto counts = [&](bool down) {
    return llvm::all_of(update.stores, [&](Operation *store) {
      auto increment = dyn_cast<IncrementOp>(store);
      auto compound = dyn_cast<UpdateOp>(store);
      return increment
                 ? increment.getDown() == down
                 : compound && compound.getKind() == (down ? BinaryKind::Sub : BinaryKind::Add);
    });
  };
  return counts(false) ? 1 : counts(true) ? -1 : 0;
}

Term Walker::newTicket(int direction) {
  return situated(Kind::Ticket, Varying | OnData | OnSignal, direction > 0 ? natural : Range());
}

/// What `op` finds in memory. An update that counts will be atomic wherever threads share its
/// counter, so it hands out tickets.
Term Walker::oldValue(Operation *op, Type type, Term found) {
  std::optional<unsigned> index = updateAt(op);
  if (!index || !type.isInteger() || !found->has(OnSignal))
    return found;
  const Update &update = *model.updates[*index].update;
  if (!update.valueUsed)
    return found;
  int direction = directionOf(update);
  if (!direction)
    return situated(Kind::Unknown, Varying | OnData | OnSignal | Signed, rangeOf(type),
                    {.initial = found, .update = index});
  Counter &counter = counters[*index];
  if (!counter.first || counter.first == op) {
    counter.first = op;
    counter.value = counter.ticket = newTicket(direction);
    model.sites[counter.ticket->value].initial = found;
    model.sites[counter.ticket->value].update = index;
  }
  return counter.value;
}

static bool isNegated(Term amount) {
  return amount->range.high <= 0 ||
         (amount->is(Kind::Sum) && amount->value <= 0 &&
          llvm::all_of(amount->weights, [](int64_t w) { return w < 0; }));
}

void Walker::finishUpdate(Operation *op, size_t firstEvent, Term stored) {
  std::optional<unsigned> index = updateAt(op);
  if (!index || firstEvent == model.events.size())
    return;
  const Update &update = *model.updates[*index].update;
  int direction = directionOf(update);
  if (auto counter = counters.find(*index); counter != counters.end()) {
    Term ticket = counter->second.ticket, amount = asIndex(model, terms.sub(stored, ticket));
    counter->second.value = stored;
    direction = isNegated(amount) ? -1 : 1;
    if (op == update.store && !model.mentions(amount, ticket) &&
        model.events.size() == firstEvent + 1) {
      model.sites[ticket->value].bump = model.events.back().order;
      model.sites[ticket->value].amount = amount;
    }
  }
  for (Event &event : llvm::drop_begin(model.events, firstEvent))
    event.direction = direction;
}

Term Walker::walkStore(Operation *op, Value place, llvm::function_ref<Term(Term)> compute,
                       bool yieldOld) {
  bool reads = !isa<AssignOp>(op);
  Term old = reads ? oldValue(op, valueType(place.getType()), load(op, place, false)) : nullptr;
  Term value = blur(compute(old));
  size_t first = model.events.size();
  store(op, place, value, reads ? AccessKind::Modify : AccessKind::Write);
  finishUpdate(op, first, value);
  return yieldOld ? old : value;
}

Term Walker::walkAtomic(Operation *op, Term address, Type type, std::optional<AtomicKind> kind,
                        Term operand) {
  if (followsPointers)
    noteStore(op, address, type, terms.undefined());
  // A count that wraps at the greatest value is a plain count.
  if (kind == AtomicKind::WrappingInc && operand->range.low >= INT32_MAX) {
    kind = AtomicKind::Add;
    operand = terms.constant(1);
  }
  Type scalar = isa<AtomicType>(type) ? scalarType(type) : type;
  Term amount = kind == AtomicKind::Add   ? operand
                : kind == AtomicKind::Sub ? terms.mul(operand, -1)
                                          : nullptr;
  if (amount && amount->isConstant() && scalar.isInteger(32))
    amount = terms.constant(static_cast<int32_t>(amount->value));
  int direction = !amount || !scalar.isInteger() ? 0 : isNegated(amount) ? -1 : 1;
  Term found =
      direction
          ? newTicket(direction)
          : unknown(scalar, Varying | OnData | OnSignal | (kind == AtomicKind::Load ? Vague : 0U));
  Term ticket = found;
  if (kind != AtomicKind::Store)
    found = oldValue(op, scalar, found);

  AccessKind access = kind == AtomicKind::Load    ? AccessKind::AtomicRead
                      : kind == AtomicKind::Store ? AccessKind::AtomicWrite
                                                  : AccessKind::AtomicModify;
  size_t first = model.events.size();
  for (const Pointee &target : resolve(address)) {
    if (target.base->is(Kind::Local)) {
      writePrivate(target, type, unknown(scalar), false);
      continue;
    }
    Event &event = record(op, target, access, type);
    event.atomic = kind;
    event.hasBlockScope = op->hasAttr(marks::blockScope);
    event.found = found;
    event.value = operand;
    event.direction = direction;
  }
  if (direction && model.events.size() == first + 1) {
    model.sites[ticket->value].bump = model.events.back().order;
    model.sites[ticket->value].amount = asIndex(model, amount);
  }
  if (kind != AtomicKind::Load)
    finishUpdate(op, first, amount ? terms.add(found, amount) : operand);
  return found;
}

Term Walker::walkCompareExchange(CompareExchangeOp op) {
  Type type = op.getPointer().getType().getElement();
  Term expected = op.isWeak() ? load(op, op.getExpected()) : valueOf(op.getExpected());
  Term found = walkAtomic(op, valueOf(op.getPointer()), type, std::nullopt, expected);
  if (!op.isWeak())
    return found;
  store(op, op.getExpected(), found);
  return terms.nonZero(terms.function("exchanged", found));
}
