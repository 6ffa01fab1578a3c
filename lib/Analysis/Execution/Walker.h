// The symbolic walk of a kernel into its callees. Every value, place and aggregate is one term; a
// place is its address. Barriers are counted in variables of their own, so that branches and loops
// treat those counts as they do any integer.

#ifndef KERF_LIB_ANALYSIS_EXECUTION_WALKER_H
#define KERF_LIB_ANALYSIS_EXECUTION_WALKER_H

#include "Model.h"
#include "kerf/Dialect/OpaqueModels.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace kerf::races {

/// What one thread knows at one point.
struct State {
  bool live = true;
  /// The conditions under which it got here, oldest first, and what else it may assume.
  SmallVector<Term> guard, facts;
  llvm::DenseMap<unsigned, Term> objects{0};
  /// Where a `goto` is taking it.
  Operation *label = nullptr;
};

/// The private objects that no variable names. The barriers of warps and blocks are counted apart
/// for each of the three memories.
enum Slot : unsigned {
  WarpBarriers = 0,
  BlockBarriers = 3,
  GridBarriers = 6,
  MaybeWarpBarriers,
  MaybeGridBarriers,
  /// Opaque code that may order the accesses to the buffers which it is given.
  Exposures,
  AllBlockBarriers,
  Result,
  FirstVariable,
};
enum Memory : unsigned { SharedMemory, DeviceMemory, TextureMemory };
inline Memory memoryOf(const Buffer &buffer) {
  return buffer.texture                       ? TextureMemory
         : buffer.space == Space::Threadgroup ? SharedMemory
                                              : DeviceMemory;
}

/// One of the things that a pointer may point into.
struct Pointee {
  Term condition, base, offset;
};

/// A part of a private object that a loop changes, and what is known of its values in all rounds.
struct LoopCell {
  unsigned object = 0;
  int64_t offset = 0;
  /// Null for the whole object.
  Type type;
  unsigned traits = 0;
  Range range = natural;
  SmallVector<Term, 1> bases;
  /// It may outgrow its type, and does not count the loop's rounds.
  bool wraps = false;
};

/// What a walk is for: accesses, with or without short loops unrolled, or the states of pointers.
enum class WalkMode { Accesses, UnrolledAccesses, Pointers };

class Walker {
public:
  Walker(ModelBuilder &builder, Model &model, WalkMode mode);
  void run();

private:
  class Assembly;

  /// Where `break` and `continue` go.
  struct Jumps {
    bool isLoop = false;
    std::vector<State> breaks, continues;
  };
  struct Frame {
    FuncOp function;
    unsigned path = 0;
    std::vector<State> returns;
    std::vector<Jumps> jumps;
  };
  /// How much had been recorded, so that a trial walk can be undone.
  struct Checkpoint {
    State state;
    size_t events, synchronisations, pointerEvents, gaps, returns, writes;
    bool waited;
  };
  /// What the trial walks of a loop have found: an atom for each cell, the closed forms of those
  /// that have one, and the condition on the atoms under which a round is followed by another.
  struct Recurrences {
    SmallVector<Term> carried;
    Substitution closedForms;
    Term stay = nullptr;
    /// The sites from here on were made for the closed forms.
    size_t firstGain = 0;
    /// Threads leave the loop only at its test.
    bool endsAtTest = false;
  };
  struct BufferShape {
    Type element;
    /// It holds one element, rather than an array of them.
    bool single = false;
    unsigned depth = 0, version = 0;
    bool written = false, loaded = false, forwarded = false;
    /// The ops that write it, each with its path, and the `order` of the latest event of theirs.
    llvm::SmallDenseSet<std::pair<Operation *, unsigned>, 2> writers{0};
    unsigned lastStore = 0;
    /// It stands for what one call of `malloc` returns.
    bool fresh = false;
    /// Opaque code may write it.
    bool exposed = false;
    /// What the pointers that the kernel stores in it are derived from.
    SmallVector<Term, 1> storedBases;
  };
  /// A private object, as one call path declares it.
  struct Object {
    Operation *owner = nullptr;
    unsigned path = 0;
    Type type;
    int64_t size = 0;
    /// It is no storage: its address is the unset or null pointer that `owner` makes.
    std::optional<PointerState> standsFor;
    bool hasEnded = false;
    /// Its function returns it, so the caller's object is built in its place.
    bool isResult = false;
  };
  struct Member {
    std::string name;
    int64_t offset = 0;
    bool inArray = false;
  };
  /// An update that is under way.
  struct Counter {
    Operation *first = nullptr;
    Term ticket = nullptr, value = nullptr;
  };
  /// An update that a call reads through a reference.
  struct Lent {
    unsigned update;
    Term address;
    int64_t size;
  };

  // WalkKernel.cpp
  void walkKernel();
  void defineIndices();
  bool endsInOpenArray(Type type);
  void bindKernelParameter(ParamOp param, unsigned position, ArrayRef<ParamOp> params);
  Term indexValue(IndexKind kind, std::optional<unsigned> axis, Type type);
  Term globalAddress(GlobalRefOp op);
  Term declaredBuffer(Buffer buffer, Type type);
  void assume(Term fact);
  void pin(Term fact);
  Term pinned(Term atom) { return pins.lookup_or(atom, atom); }
  Point here(Operation *op);
  void noteGap(Operation *op, GapKind kind);
  /// A value that only threads which agree on `traits`, in equal rounds, are known to agree on.
  Term situated(Kind kind, unsigned traits, Range range = {}, Site site = {},
                uint32_t rounds = ~0U);
  Term unknown(Type type, unsigned traits = Varying | Vague);
  Term blur(Term term);

  // WalkStatements.cpp
  void walkBlock(Block &block);
  void walkOp(Operation *op);
  void declare(VarOp op);
  void walkBranches(Term condition, llvm::function_ref<void()> whenTrue,
                    llvm::function_ref<void()> whenFalse);
  Term walkYield(Region &region);
  Term walkChoice(Term condition, Region *whenTrue, Region *whenFalse);
  Term takeResult();
  void walkSwitch(SwitchOp op);
  void jump(std::vector<State> &destination);
  void restrict(Term condition);
  State merge(State left, State right, Term condition = nullptr);
  State mergeAll(std::vector<State> states);
  size_t countEscapes();

  // WalkLoops.cpp
  void walkLoop(LoopOp op);
  bool testLoop(LoopOp op, std::vector<State> &exits);
  void walkLoopBody(LoopOp op, std::vector<State> &exits);
  bool walkRound(LoopOp op, std::vector<State> &exits, bool onlyIfCertain = false);
  bool unrollLoop(LoopOp op);
  Checkpoint checkpoint();
  void rollBack(const Checkpoint &to);
  Term readCell(const LoopCell &cell);
  void writeCell(const LoopCell &cell, Term value);
  bool findCells(SmallVector<LoopCell> &cells, const Checkpoint &entry);
  bool widen(LoopCell &cell, Term value);
  Recurrences findRecurrences(LoopOp op, SmallVector<LoopCell> &cells, const Checkpoint &entry);
  bool findWrapping(SmallVector<LoopCell> &cells, const Recurrences &found);
  Term stayCondition(const Checkpoint &entry);
  Term lastRound(Term stay);
  void leaveLoop(std::vector<State> exits, const Checkpoint &entry, Term last, size_t escapes);

  // WalkMemory.cpp
  int64_t sizeOf(Type type);
  SmallVector<FieldOp> fieldsOf(Type type);
  Member memberAt(Type type, int64_t offset);
  bool holdsAddress(Type type);
  Term newObject(Operation *owner, Type type, Term value);
  void endObjects(size_t first);
  unsigned bufferFor(Operation *origin, int64_t key, Buffer buffer, BufferShape shape);
  Term baseOf(unsigned buffer, ArrayRef<Term> rows = {});
  Term unknownBase();
  Term somewhereIn(ArrayRef<Term> bases, unsigned traits);
  SmallVector<Term> basesIn(Term term);
  SmallVector<Pointee, 1> resolve(Term pointer);
  Term part(Term whole, int64_t wholeSize, Term offset, Type type);
  Term partOfInsert(Term whole, int64_t wholeSize, Term offset, Type type);
  Term insert(Term whole, int64_t wholeSize, Term offset, int64_t size, Term value);
  Term contents(Term address, Type type, ArrayRef<Term> stamp);
  Term rowAt(const Pointee &slot, Type type, Term address, ArrayRef<Term> stamp);
  SmallVector<Term> stampOf(unsigned buffer);

  // WalkAccesses.cpp
  Term laneAddress(Value place, unsigned lane);
  Term boundsOf(Value place);
  void annotate(size_t first, Value place);
  Term loadIfPlace(Operation *op, Value value);
  Term load(Operation *op, Value place, bool isRecorded = true);
  void store(Operation *op, Value place, Term value, AccessKind kind = AccessKind::Write);
  Term broadcastValue(const Pointee &target, Type type);
  Term read(Operation *op, Term address, Type type, bool isRecorded);
  void write(Operation *op, Term address, Type type, Term value, AccessKind kind);
  void noteStoredPointers(unsigned buffer, Term value);
  void writePrivate(const Pointee &target, Type type, Term value, bool certain);
  void noteCells(unsigned object, int64_t offset, Type type);
  Event &record(Operation *op, Pointee target, AccessKind kind, Type type);
  Phase phaseOf(unsigned buffer);
  Footprint footprintOf(const Pointee &target, int64_t size);
  void recordVectorRewrite(Operation *op, Value place, AccessKind kind);
  std::optional<unsigned> updateAt(Operation *op);
  Term newTicket(int direction);
  Term oldValue(Operation *op, Type type, Term found);
  void finishUpdate(Operation *op, size_t firstEvent, Term stored);
  Term walkStore(Operation *op, Value place, llvm::function_ref<Term(Term)> compute, bool yieldOld);
  Term walkAtomic(Operation *op, Term address, Type type, std::optional<AtomicKind> kind,
                  Term operand);
  Term walkCompareExchange(CompareExchangeOp op);

  // WalkExpressions.cpp
  Term valueOf(Value value);
  Term evaluate(Operation *op);
  Term lane(Term value, Type type, unsigned index);
  Term mapLanes(Type type, llvm::function_ref<Term(unsigned)> compute);
  Term evaluateConstant(ConstantOp op);
  Term floatConstant(double value);
  Term evaluateUpdate(UpdateOp op);
  Term evaluateIncrement(IncrementOp op);
  Term withoutAddress(Term distance);
  Term evaluatePart(Value base, Term offset, Type type);
  Term evaluateSwizzle(SwizzleOp op);
  Term evaluateConstruct(ConstructOp op);
  Term evaluateUnary(UnaryOp op);
  Term evaluateCast(CastOp op);
  Term convertInteger(Term value, mlir::IntegerType from, mlir::IntegerType to);
  Term convertValue(Term value, Type from, Type to);
  Term arithmetic(BinaryKind kind, Term left, Type leftType, Term right, Type rightType,
                  Type result);

  // WalkCalls.cpp
  Term walkCall(CallOp op);
  std::optional<Term> summariseHelper(Operation *op, StringRef name);
  Term walkBuiltin(BuiltinOp op);
  Term pureBuiltin(BuiltinOp op);
  Term warpBuiltin(BuiltinOp op);
  Term accessTexture(BuiltinOp op, bool writes);
  void walkBarrier(BarrierOp op);
  Term groupOfLanes(Term mask);
  void passWarpBarrier(Operation *op, Term mask, ArrayRef<Memory> memories);
  bool walkToolkitBarrier(OpaqueOp op);
  void passBlockBarrier(Operation *op, ArrayRef<Memory> memories);
  void advance(unsigned slot);

  // WalkOpaque.cpp
  Term walkText(OpaqueOp op);
  Term walkModel(OpaqueOp op, const OpaqueModel &known);
  Term isInSpace(Term address, Space space);
  Term moveBytes(Operation *op, bool copies);
  Term accessSurface(OpaqueOp op, size_t dimensions, bool writes);
  Term accessBitField(OpaqueOp op, int64_t offset, int64_t size);
  void accessRows(Operation *op, Term address, Type row, int64_t rows, Term value);
  Term moveTile(OpaqueOp op, const OpaqueModel &known);
  bool walkGoto(OpaqueOp op, StringRef name);
  bool isJumpedInto(Block &block);
  void arriveAt(Operation *label);
  bool expose(Operation *op, Term address, bool writable, llvm::DenseSet<Term> &seen);
  Term walkOpaque(Operation *op, GapKind kind, bool alwaysGap, bool mayWait = false);

  // WalkAssembly.cpp
  Term walkAssembly(OpaqueOp op, StringRef text);
  void completeCopies();

  // WalkPointers.cpp. Those named `ForPointers` give null for an op that has its usual value.
  Term invalidPointer(Operation *origin, PointerState kind);
  std::optional<PointerState> invalidState(Term term) const;
  const Object *automaticAt(Term root) const;
  Term isNotNull(Term pointer);
  Term testPointer(Operation *op, Term pointer);
  void notePointer(Operation *op, Term pointer, Term root, PointerState kind);
  void noteDereference(Operation *op, Term address);
  void noteIfUnset(Operation *op, Term pointer);
  void noteEscapes(Operation *op, Term value, ArrayRef<CallOp> path, PointerState how);
  void noteReturn(ReturnOp op);
  void noteStore(Operation *op, Term address, Type type, Term value);
  void takeAddress(Term address);
  void forget(unsigned object);
  void forgetAddressed();
  Term skipCode(Operation *op);
  void require(Term condition);
  Term evaluateForPointers(Operation *op);
  Term binaryForPointers(BinaryOp op);
  Term castForPointers(CastOp op);
  Term builtinForPointers(BuiltinOp op);
  void walkFirstRoundApart(LoopOp op);

  ModelBuilder &builder;
  Model &model;
  Terms &terms;
  bool unroll, followsPointers, componentsRewriteVectors;
  /// In CUDA they do, whatever the flags of the MSL that they came from.
  bool barriersOrderAll = false;

  // What one walk learns for the next. It is repeated until it learns nothing.
  bool learnt = false;
  Substitution pins;
  std::vector<BufferShape> shapes;
  llvm::DenseMap<std::pair<Operation *, int64_t>, unsigned> bufferIndices;
  llvm::DenseMap<std::pair<Operation *, unsigned>, unsigned> objectIndices, pathIndices,
      updateIndices;
  std::vector<Object> objects;
  llvm::DenseMap<std::pair<Operation *, unsigned>, SmallVector<LoopCell>> loopCells;
  llvm::DenseSet<Operation *> longLoops;
  llvm::DenseMap<Type, int64_t> sizes;

  State state;
  std::vector<Frame> frames;
  SmallVector<unsigned, 2> loops;
  llvm::DenseMap<Value, Term> values;
  llvm::DenseMap<std::tuple<Term, Term, Type>, Term> parts;
  llvm::DenseMap<unsigned, Counter> counters;
  /// The guard under which each of the state's facts was assumed.
  llvm::DenseMap<Term, Term> premises;
  /// What was cut to so many bits and taken to fit. To compare it with itself is to ask if it does.
  llvm::DenseMap<Term, unsigned> narrowed;
  SmallVector<Lent> lent;
  /// The `order` of the store of each asynchronous copy since the last wait for any.
  SmallVector<unsigned> pendingCopies;
  SmallVector<GlobalOp> initializing;
  /// The objects of the open blocks, and the writes to private objects within the open loops.
  SmallVector<unsigned> declared;
  std::vector<LoopCell> writes;
  /// The objects that pointers, not only names, can reach.
  llvm::SetVector<unsigned> addressed;
  llvm::DenseSet<Term> testedPointers;
  /// How often a pointer has been stored at an address. Numbers in buffers are taken not to change
  /// while pointers are followed, so that a condition on them means the same each time.
  llvm::DenseMap<Term, int64_t> pointerStores;
  unsigned order = 0, epoch = 0, traps = 0;
  /// How many of the open loops are in a trial walk.
  unsigned trials = 0;
  bool waited = false;
  int64_t budget = 0, stepsLeft = 0;
};

/// What a pointer or place refers to, before any conversion to `void *`.
Type pointeeOf(Value address);
bool namesEveryCase(SwitchOp op);
/// Whether it has a `goto` or the like.
bool hasJumps(FuncOp function);
/// An integer that is in the same order as the floats.
int64_t rankOf(double number);
/// The values that a scalar of this type can take, as far as that helps.
Range rangeOf(Type type);
/// An integer operation of C++ on terms.
Term integerOperation(Terms &terms, BinaryKind kind, Term left, Term right, mlir::IntegerType type);
Term integerConversion(Terms &terms, Term value, mlir::IntegerType to);
/// The closed forms of carried values, for those that have one.
Substitution solveRecurrences(Model &model, ArrayRef<Term> carried, unsigned depth);

} // namespace kerf::races

#endif // KERF_LIB_ANALYSIS_EXECUTION_WALKER_H
