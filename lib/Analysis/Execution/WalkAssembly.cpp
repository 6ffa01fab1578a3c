// Inline PTX that runs straight through, one instruction at a time.

#include "Ptx.h"
#include "Walker.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

using namespace kerf;
using namespace kerf::races;
using mlir::IntegerType;
using ptx::Effect;
using ptx::Instruction;

/// The registers of one `asm` statement.
class Walker::Assembly {
public:
  Assembly(Walker &walker, OpaqueOp op)
      : walker(walker), terms(walker.terms), op(op), arguments(plainOperands(op)),
        context(op.getContext()) {}

  void run(const Instruction &instruction);

private:
  /// What `%3` stands for; null for any other name.
  Value argumentNamed(StringRef name) const;
  Term get(StringRef name);
  void set(StringRef name, Term value);
  void forget(const ptx::Operand &destination);
  Term sumOf(const ptx::Operand &operand);
  SmallVector<Term> sourcesOf(const Instruction &instruction);
  Type bytes(int64_t count) const { return ArrayType::get(context, uintType(context, 8), count); }
  Type elementOf(const Instruction &instruction) const;
  Type accessedBy(const Instruction &instruction) const;

  void execute(const Instruction &instruction);
  Term exactResult(const Instruction &instruction, ArrayRef<Term> sources);
  void compute(const Instruction &instruction);
  void load(const Instruction &instruction);
  void store(const Instruction &instruction);
  void update(const Instruction &instruction);
  void moveRows(const Instruction &instruction);
  void copyLater(const Instruction &instruction);

  Walker &walker;
  Terms &terms;
  OpaqueOp op;
  mlir::OperandRange arguments;
  mlir::MLIRContext *context;
  llvm::StringMap<Term> registers;
  /// When the current instruction runs.
  Term predicate = nullptr;
};

Value Walker::Assembly::argumentNamed(StringRef name) const {
  size_t index = 0;
  return name.consume_front("%") && !name.getAsInteger(10, index) && index < arguments.size()
             ? arguments[index]
             : Value();
}

Term Walker::Assembly::get(StringRef name) {
  if (name.consume_front("!"))
    return terms.zero(get(name));
  if (Value argument = argumentNamed(name))
    return walker.loadIfPlace(op, argument);
  if (int64_t number = 0; !name.rtrim('U').getAsInteger(0, number))
    return terms.constant(number);
  if (name.ltrim('%') == "laneid")
    return walker.indexValue(IndexKind::Lane, {}, intType(context));
  Term known = registers.lookup(name);
  return known ? known : walker.unknown(intType(context));
}

void Walker::Assembly::set(StringRef name, Term value) {
  Value argument = argumentNamed(name);
  if (argument && isa<RefType>(argument.getType())) {
    walker.store(op, argument, value);
    return;
  }
  if (!predicate->equals(1))
    value = terms.select(predicate, value, get(name));
  registers[name] = value;
}

void Walker::Assembly::forget(const ptx::Operand &destination) {
  for (StringRef name : destination.parts)
    set(name, walker.unknown(intType(context), Varying | OnData | Vague));
}

Term Walker::Assembly::sumOf(const ptx::Operand &operand) {
  Term sum = terms.constant(0);
  for (StringRef name : operand.parts)
    sum = terms.add(sum, get(name));
  return sum;
}

SmallVector<Term> Walker::Assembly::sourcesOf(const Instruction &instruction) {
  SmallVector<Term> sources;
  for (const ptx::Operand &operand : llvm::drop_begin(instruction.operands))
    for (StringRef name : operand.parts)
      sources.push_back(get(name));
  return sources;
}

/// A word may be read as signed, whatever the instruction calls it. Anything else is mere bytes.
Type Walker::Assembly::elementOf(const Instruction &instruction) const {
  unsigned size = instruction.elementBytes();
  return instruction.isInteger() && size >= 4 ? intType(context, 8 * size) : bytes(size);
}

Type Walker::Assembly::accessedBy(const Instruction &instruction) const {
  Type element = elementOf(instruction);
  return instruction.elements() == 1 ? element
                                     : ArrayType::get(context, element, instruction.elements());
}

static std::optional<BinaryKind> operationOf(const Instruction &instruction) {
  StringRef name = instruction.words.front();
  if (name == "setp")
    return instruction.words.size() == 3 ? symbolizeBinaryKind(instruction.words[1]) : std::nullopt;
  bool isPlain = instruction.words.size() == 2 || instruction.has("lo");
  return isPlain && llvm::is_contained({"add", "sub", "mul", "and", "or", "xor"}, name)
             ? symbolizeBinaryKind(name)
             : std::nullopt;
}

/// Null unless it is one of the instructions that make addresses and predicates.
Term Walker::Assembly::exactResult(const Instruction &instruction, ArrayRef<Term> sources) {
  StringRef name = instruction.words.front();
  if (sources.size() == 1 && name == "isspacep") {
    auto space = llvm::StringSwitch<std::optional<Space>>(instruction.words.back())
                     .Case("global", Space::Device)
                     .Case("shared", Space::Threadgroup)
                     .Case("local", Space::Thread)
                     .Default(std::nullopt);
    return space ? walker.isInSpace(sources[0], *space) : nullptr;
  }
  if (!instruction.isInteger() || instruction.elementBytes() < 4)
    return nullptr;
  if (sources.size() == 1) {
    bool isAddress = sources[0]->has(HoldsAddress) && (name == "cvta" || name == "cvt");
    // Between variables of two types the bits stay, but not the number.
    Value from = argumentNamed(instruction.operands[1].parts[0]);
    Value to = argumentNamed(instruction.operands[0].parts[0]);
    bool keepsType = !from || !to || valueType(from.getType()) == valueType(to.getType());
    return isAddress || (name == "mov" && (keepsType || sources[0]->has(HoldsAddress))) ? sources[0]
                                                                                        : nullptr;
  }
  std::optional<BinaryKind> kind = sources.size() == 2 ? operationOf(instruction) : std::nullopt;
  if (!kind)
    return nullptr;
  auto type = cast<IntegerType>((instruction.words.back().starts_with("s") ? intType : uintType)(
      context, 8 * instruction.elementBytes()));
  return integerOperation(terms, *kind, sources[0], sources[1], type);
}

void Walker::Assembly::compute(const Instruction &instruction) {
  SmallVector<Term> sources = sourcesOf(instruction);
  ArrayRef<StringRef> results = instruction.operands[0].parts;
  if (Term exact = results.size() == 1 ? exactResult(instruction, sources) : nullptr)
    return set(results[0], exact);
  Term all = terms.function(llvm::join(instruction.words, "."), sources);
  for (auto [index, name] : llvm::enumerate(results))
    set(name, terms.function(instruction.effect == Effect::Fetches ? "texel" : "output",
                             {all, terms.constant(index)}));
}

/// An order makes a load or a store atomic.
static bool isOrdered(const Instruction &instruction) {
  return instruction.has("relaxed") || instruction.has("acquire") || instruction.has("release");
}

void Walker::Assembly::load(const Instruction &instruction) {
  Term address = sumOf(instruction.operands[1]);
  Type type = accessedBy(instruction), element = elementOf(instruction);
  Term whole = isOrdered(instruction)
                   ? walker.walkAtomic(op, address, type, AtomicKind::Load, nullptr)
                   : walker.read(op, address, type, true);
  for (auto [index, name] : llvm::enumerate(instruction.operands[0].parts)) {
    Term offset = terms.constant(static_cast<int64_t>(index) * walker.sizeOf(element));
    Term value = walker.part(whole, walker.sizeOf(type), offset, element);
    Value result = argumentNamed(name);
    if (result && isa<PointerType>(valueType(result.getType())))
      value = walker.unknown(valueType(result.getType()));
    else if (value->is(Kind::Image))
      value = terms.function("bits", value);
    set(name, value);
  }
}

void Walker::Assembly::store(const Instruction &instruction) {
  Term address = sumOf(instruction.operands[0]);
  SmallVector<Term> sources = sourcesOf(instruction);
  Term value = sources.size() == 1 ? sources[0] : terms.function("construct", sources);
  if (isOrdered(instruction))
    walker.walkAtomic(op, address, accessedBy(instruction), AtomicKind::Store, value);
  else
    walker.write(op, address, accessedBy(instruction), value, AccessKind::Write);
}

void Walker::Assembly::update(const Instruction &instruction) {
  // It stays empty for a compare-exchange.
  std::optional<AtomicKind> kind;
  for (StringRef word : instruction.words)
    kind = llvm::StringSwitch<std::optional<AtomicKind>>(word)
               .Cases({"add", "and", "or", "xor", "min", "max"}, symbolizeAtomicKind(word))
               .Case("exch", AtomicKind::Exchange)
               .Case("inc", AtomicKind::WrappingInc)
               .Case("dec", AtomicKind::WrappingDec)
               .Default(kind);
  unsigned first = instruction.has("red") ? 0 : 1;
  Term address = sumOf(instruction.operands[first]);
  Term operand = get(instruction.operands[first + 1].parts[0]);
  Term found = walker.walkAtomic(op, address, accessedBy(instruction), kind, operand);
  if (first == 0)
    return;
  if (instruction.elements() == 1)
    set(instruction.operands[0].parts[0], found);
  else
    forget(instruction.operands[0]);
}

/// A row has 16 bytes, and each matrix takes its eight addresses from the next eight lanes.
void Walker::Assembly::moveRows(const Instruction &instruction) {
  bool loads = instruction.effect == Effect::LoadsRows;
  Term address = sumOf(instruction.operands[loads ? 1 : 0]);
  walker.accessRows(op, address, bytes(16), int64_t{8} * instruction.elements(),
                    loads ? nullptr : walker.unknown(intType(context), Varying | OnData));
  if (loads)
    forget(instruction.operands[0]);
}

void Walker::Assembly::copyLater(const Instruction &instruction) {
  constexpr int64_t widest = 16;
  Term size = sumOf(instruction.operands[2]);
  Type type = bytes(size->isConstant() && size->value > 0 ? std::min(size->value, widest) : widest);
  Term value = walker.read(op, sumOf(instruction.operands[1]), type, true);
  size_t first = walker.model.events.size();
  walker.write(op, sumOf(instruction.operands[0]), type, value, AccessKind::Write);
  for (const Event &event : llvm::drop_begin(walker.model.events, first))
    walker.pendingCopies.push_back(event.order);
}

void Walker::Assembly::execute(const Instruction &instruction) {
  switch (instruction.effect) {
  case Effect::Unknown:
  case Effect::Nothing:
    return;
  case Effect::Computes:
  case Effect::Fetches:
    return compute(instruction);
  case Effect::Exchanges:
    return forget(instruction.operands[0]);
  case Effect::Loads:
    return load(instruction);
  case Effect::Stores:
    return store(instruction);
  case Effect::Atomic:
    return update(instruction);
  case Effect::LoadsRows:
  case Effect::StoresRows:
    return moveRows(instruction);
  case Effect::CopiesLater:
    return copyLater(instruction);
  case Effect::AwaitsCopies:
    // Which copies a wait leaves under way is not followed.
    if (instruction.operands.empty() || sumOf(instruction.operands[0])->equals(0))
      walker.completeCopies();
    return walker.pendingCopies.clear();
  case Effect::BlockBarrier:
    return walker.passBlockBarrier(op, {SharedMemory, DeviceMemory});
  case Effect::WarpBarrier:
    return walker.passWarpBarrier(op, sumOf(instruction.operands[0]), {SharedMemory, DeviceMemory});
  case Effect::Fence:
    walker.model.hasFences = true;
    return;
  case Effect::Stops:
    ++walker.traps;
    walker.state.live = false;
    return;
  }
}

void Walker::Assembly::run(const Instruction &instruction) {
  predicate =
      instruction.predicate.empty() ? terms.truth(true) : terms.nonZero(get(instruction.predicate));
  walker.model.hasFences |=
      instruction.has("acquire") || instruction.has("release") || instruction.has("acq_rel");
  size_t first = walker.model.events.size();
  walker.walkBranches(predicate, [&] { execute(instruction); }, [] {});
  for (Event &event : llvm::drop_begin(walker.model.events, first)) {
    event.isVolatile |= instruction.has("volatile");
    event.hasBlockScope = event.isAtomic() && instruction.has("cta");
  }
}

/// An asynchronous copy may land as late as the wait for it, so its store stands there too.
void Walker::completeCopies() {
  for (unsigned issued : pendingCopies) {
    const Event *copy = model.eventAt(issued);
    if (!copy || ArrayRef(copy->loops).take_front(loops.size()) != ArrayRef(loops) ||
        copy->phase.block->rounds >> loops.size() ||
        copy->phase.block == phaseOf(copy->buffer).block)
      continue;
    Event late = *copy;
    late.order = order++;
    late.guard = terms.all({late.guard, terms.all(state.guard)});
    late.phase = phaseOf(late.buffer);
    model.events.push_back(std::move(late));
  }
}

Term Walker::walkAssembly(OpaqueOp op, StringRef text) {
  SmallVector<Instruction, 0> instructions = ptx::parse(text);
  bool isFollowed = true, mayWait = false, hasAddress = false;
  for (const Instruction &instruction : instructions) {
    isFollowed &= instruction.effect != Effect::Unknown;
    mayWait |= llvm::is_contained({"bar", "barrier", "mbarrier", "bra", "call"},
                                  instruction.words.front());
    hasAddress |= llvm::any_of(instruction.operands, std::mem_fn(&ptx::Operand::isAddress));
  }
  if (!isFollowed)
    return walkOpaque(op, GapKind::Unmodelled, mayWait || hasAddress, mayWait);
  Assembly assembly(*this, op);
  for (const Instruction &instruction : instructions)
    if (state.live)
      assembly.run(instruction);
  return terms.undefined();
}
