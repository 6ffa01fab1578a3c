// What the walk of one kernel, under one launch, leaves for the analyses: its accesses and barriers
// as terms, and what is known of the atoms in those terms.

#ifndef KERF_LIB_ANALYSIS_EXECUTION_MODEL_H
#define KERF_LIB_ANALYSIS_EXECUTION_MODEL_H

#include "Analysis/Symbolic/Terms.h"
#include "kerf/Analysis/Findings.h"
#include "kerf/Analysis/Pointers.h"
#include "kerf/Analysis/Updates.h"
#include <array>
#include <map>

namespace kerf::races {

/// A number for each axis.
using Triple = std::array<int64_t, 3>;
inline int64_t volume(const Triple &extents) { return extents[0] * extents[1] * extents[2]; }

/// What is known or assumed of one launch.
struct Launch {
  /// 0 is an extent that may be anything.
  Triple grid{}, block{};
  /// Where only the kernel's address is taken, the grid of its other launches. Proofs do not use
  /// it.
  Triple likelyGrid{};
  int64_t maxThreads = 1024;
  /// As on `kerf.launch`.
  mlir::ArrayAttr arguments;
  /// No fact gives the grid, and the kernel reads nothing of it.
  bool assumesSingleBlock = false;
  /// The host's code launches it on a grid whose extent along this axis could not be read. The
  /// kernel reads nothing of that axis, so it is taken to be 1.
  std::optional<unsigned> assumedAxis;
  /// The axes on which the kernel reads a thread's position, the block's index, and its size.
  std::array<bool, 3> readsThread{}, readsBlock{}, readsBlockDim{};
  /// Those on which it reads a position in the grid, but neither that in the block nor the block's.
  std::array<bool, 3> readsOnlyGridPosition{};
  /// It tells the threads of a block apart only by their lanes.
  bool readsOnlyLane = false;
  /// It deals out work by the index of the SIMD-group, and never asks how many there are.
  bool presumesWarpCount = false;
};

/// The launches under which `kernel` must be free of races.
SmallVector<Launch, 1> launchesToCheck(FuncOp kernel, ArrayRef<LaunchOp> launches,
                                       const mlir::SymbolTable &symbols);
/// A launch that stands for every launch.
Launch anyLaunch(FuncOp kernel, const mlir::SymbolTable &symbols);

/// How many barriers of each kind a thread has passed. Two threads that a kind of barrier covers
/// are ordered if their counts differ.
struct Phase {
  Term warp = nullptr, block = nullptr, grid = nullptr;
  /// What may be a barrier: `__syncwarp` on some lanes, and opaque code. No error is claimed across
  /// it.
  Term maybeWarp = nullptr, maybeGrid = nullptr;
  /// Block barriers, whether or not they order this memory.
  Term anyMemory = nullptr;
};

/// Bytes of a buffer.
struct Footprint {
  /// Which row of a pointer table, or which texel.
  SmallVector<Term, 1> rows;
  Term offset = nullptr;
  int64_t size = 0;
  /// The row comes from a table of offsets, and `offset` is counted from its start.
  bool flattened = false;
};

/// A place in the kernel, and the conditions under which a thread gets there.
struct Point {
  Operation *op = nullptr;
  /// An index into `Model::paths`.
  unsigned path = 0;
  /// Rises in program order.
  unsigned order = 0;
  /// Indices into `Model::loops`, outermost first.
  SmallVector<unsigned, 2> loops;
  Term guard = nullptr;
  /// What else holds there: assertions, and that accesses are in bounds.
  Term facts = nullptr;

  bool isGuardedBy(Term condition) const {
    return guard == condition ||
           (guard->is(Kind::All) && llvm::is_contained(guard->arguments, condition));
  }
};

/// A barrier, or a function of the warp.
struct Synchronisation : Point {
  bool isBlockBarrier = false;
  /// It names all the lanes of the warp, and waits for each that has not exited.
  bool awaitsWarp = false;
  /// Set for a barrier among only some lanes of a warp.
  Term mask = nullptr;
  /// For a block barrier, how many the thread has passed before it.
  Term count = nullptr;
};

struct Event : Point {
  unsigned buffer = 0;
  AccessKind kind = AccessKind::Read;
  Type type;
  Footprint footprint;
  Phase phase;
  /// The part of the guard that makes the op's pointer lead into this buffer.
  Term choice = nullptr;
  /// What a read or an atomic finds; what a plain store leaves, or a compare-exchange expects.
  Term found = nullptr, value = nullptr;
  /// An index into `Model::updates`, if it is a part of one.
  std::optional<unsigned> update;
  /// What an atomic does; empty for a compare-exchange.
  std::optional<AtomicKind> atomic;
  /// 1 or -1 if it only counts up or down.
  int direction = 0;
  bool isVolatile = false, mayBePrivate = false;
  /// It is atomic only among the threads of its block.
  bool hasBlockScope = false;
  /// It stands for the other components, which a store to one component may rewrite in MSL. Its
  /// `value` is the component's offset.
  bool rewritesVector = false;
  /// The thread has been through a loop that waits for another thread.
  bool afterWait = false;

  bool isAtomic() const {
    return kind >= AccessKind::AtomicRead && kind <= AccessKind::AtomicModify;
  }
  bool isPlainStore() const { return kind == AccessKind::Write && !update; }
  bool writes() const { return kind != AccessKind::Read && kind != AccessKind::AtomicRead; }
  bool addressHas(unsigned traits) const {
    return footprint.offset->has(traits) ||
           llvm::any_of(footprint.rows, [&](Term row) { return row->has(traits); });
  }
};

/// A use of a pointer that on some path, feasible or not, is in no state to be used.
struct PointerEvent : Point {
  PointerState state = PointerState::Unset;
  /// As in `PointerFinding`.
  Operation *origin = nullptr;
  /// When the pointer has that origin; and for a null, when it is not null at all.
  Term choice = nullptr, isNotNull = nullptr;
};

struct Loop {
  unsigned order = 0;
  /// The guard of the loop itself, and the condition under which a round is followed by another.
  Term entry = nullptr, stay = nullptr;
  /// The number of the last round, in which `stay` fails.
  Term last = nullptr;
  bool hasBarrier = false;
};

/// A call whose result the proofs know nothing of, but a witness can follow: a function of the warp
/// or the block, or a fetch from a texture object.
struct BuiltinCall {
  BuiltinOp op;
  SmallVector<Term, 4> operands;
  /// Which threads make it.
  Term guard = nullptr;
};

/// What is known of a `Carried`, `Trips`, `Ticket` or `Unknown` atom.
struct Site {
  /// A carried value in round 0, and in the round after this one. For `Trips`, `next` is the
  /// loop's `stay`. For the old value of an update, `initial` is the load that it stands for.
  Term initial = nullptr, next = nullptr;
  /// How many loops are around it, and the innermost as an index into `Model::loops`.
  unsigned depth = 0, loop = 0;
  /// Something fixed that a carried value never exceeds, once `findCeilings` has run.
  Term ceiling = nullptr;
  /// Its arguments name a warp rather than a thread.
  bool perWarp = false;
  /// A carried value that never falls.
  bool rises = false;
  /// For an address, the `Base` and `Local` atoms that it may be derived from.
  SmallVector<Term, 1> bases;
  /// For a ticket, the `order` of the event that advances the counter, and by how much it does.
  std::optional<unsigned> bump;
  Term amount = nullptr;
  /// For the old value of an update, an index into `Model::updates`.
  std::optional<unsigned> update;
  std::optional<BuiltinCall> call;
};

/// An update as one call path reaches it.
struct UpdateUse {
  const Update *update = nullptr;
  unsigned path = 0;
};

/// Something that the walk did not follow.
struct Gap {
  Operation *op = nullptr;
  unsigned path = 0;
  GapKind kind = GapKind::Unmodelled;
};

struct Model {
  FuncOp kernel;
  Launch launch;
  int64_t warpSize = 0;
  Terms terms;
  std::array<Term, 3> thread{}, block{}, blockDim{}, gridDim{};
  Term flatThread = nullptr, warp = nullptr;

  std::vector<Buffer> buffers;
  /// The size of an element of each buffer; 0 if it is not an array.
  std::vector<int64_t> elementSizes;
  /// In program order.
  std::vector<Event> events;
  std::vector<Synchronisation> synchronisations;
  /// Only `followPointers` gives these, with the conditions that a value is not a named constant,
  /// and those that a loop ends before or after its first round.
  std::vector<PointerEvent> pointerEvents;
  llvm::DenseSet<Term> enumeratorTests, loopEnds;
  std::vector<Loop> loops;
  std::vector<Site> sites;
  std::vector<UpdateUse> updates;
  std::vector<CallPath> paths;
  std::vector<Gap> gaps;
  llvm::DenseMap<Term, std::string> parameterNames;
  /// Those that an address multiplies by something, which makes them sizes or indices.
  llvm::DenseSet<Term> indexParameters;
  /// What `upperBoundsIn` has found for each condition.
  llvm::DenseMap<Term, SmallVector<std::pair<Term, int64_t>, 0>> upperBounds;
  /// The digits that the lemmas have found in each polynomial.
  llvm::DenseMap<Term, SmallVector<Term, 0>> digits;
  bool hasWarpOperations = false, hasFences = false, hasJumps = false;
  /// The walk ran out of steps.
  bool isCutShort = false;

  /// `visitTerms`, but also through the definitions of carried values and trip counts.
  void visitDeeply(ArrayRef<Term> roots, llvm::function_ref<bool(Term)> visit) const;
  bool mentions(Term term, Term part) const;
  /// The event with that `order`; null if it was recorded only by a trial walk.
  const Event *eventAt(unsigned order) const;
};

/// Walks the kernels of one module.
class ModelBuilder {
public:
  explicit ModelBuilder(const mlir::SymbolTable &symbols) : symbols(symbols) {}

  /// With `unroll`, a short loop that doubles or halves a constant gives events for each round.
  std::unique_ptr<Model> build(FuncOp kernel, const Launch &launch, bool unroll);
  /// A model for the pointer checks. Its events and loops say nothing of races.
  std::unique_ptr<Model> followPointers(FuncOp kernel, const Launch &launch);
  /// The update of which `op` is a read or a store, or null.
  const Update *updateOf(Operation *op, FuncOp function);

  const mlir::SymbolTable &symbols;

private:
  std::map<Operation *, SmallVector<Update, 0>> updates;
  llvm::DenseMap<Operation *, const Update *> members;
};

} // namespace kerf::races

#endif // KERF_LIB_ANALYSIS_EXECUTION_MODEL_H
