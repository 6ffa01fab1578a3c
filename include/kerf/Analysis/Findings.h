// What the race analysis finds, as values. Their text is made last, from the value alone.

#ifndef KERF_ANALYSIS_FINDINGS_H
#define KERF_ANALYSIS_FINDINGS_H

#include "kerf/Analysis/Accesses.h"
#include "kerf/Analysis/Conditions.h"
#include "kerf/Dialect/Diagnostics.h"
#include <array>

namespace kerf {

/// An op as one call path reaches it. `originOf(op->getLoc())` has its range in the source.
struct Occurrence {
  Operation *op = nullptr;
  CallPath path;

  /// The op and then its callers, from the first that is in the author's text, not a library's.
  SmallVector<Operation *> stack() const;
  bool operator==(const Occurrence &) const = default;
};

/// What an address depends on: nothing; the launch; the thread or a loop's round; what memory
/// holds.
enum class AddressKind { Constant, Uniform, Varying, Data };

/// An op that a finding is about. The members after the op and its path are set for an access.
struct Subject : Occurrence {
  Buffer buffer;
  /// 0 if the buffer is not an array.
  int64_t elementSize = 0;
  AccessKind kind = AccessKind::Read;
  AddressKind address = AddressKind::Constant;
  /// It is a part of a plain read-modify-write.
  bool inUpdate = false;
  /// The buffer is the rows of a table, or a texture.
  bool inRow = false;
  bool guardedByData = false;
};

struct ThreadId {
  std::array<int64_t, 3> block{}, thread{};

  bool operator==(const ThreadId &) const = default;
};

/// One thread, at one time.
struct ThreadState : ThreadId {
  /// The round of each loop around the op, outermost first. Unrolled loops are left out.
  SmallVector<int64_t, 2> rounds;
};

/// A launch, and two of its threads that show a finding.
struct Witness {
  struct Parameter {
    std::string name;
    int64_t value = 0;
    /// The guards or addresses mention it, and its value is not an arbitrary stride.
    bool matters = false;
  };

  /// At the finding's first op, and at its second.
  ThreadState first, second;
  std::array<int64_t, 3> grid{}, block{};
  SmallVector<Parameter, 0> parameters;
  /// Of the first byte that both touch, in the buffer or in its row.
  int64_t offset = 0;
  bool sameWarp = false;
  /// A block barrier stands between them, but it does not order these two threads or this memory.
  bool acrossBarrier = false;
  /// A guard on data was taken to hold, or data was chosen.
  bool assumesData = false;
  /// No fact gives the size of the block, and a block of one warp would not show the fault.
  bool restsOnGuess = false;

  bool sameBlock() const { return first.block == second.block; }
};

/// Each says what a finding's `first` and `second` are.
enum class FindingKind {
  /// A write, and another access to the same bytes.
  Conflict,
  /// An update, and another update or an atomic.
  LostUpdate,
  /// A write and another access, placed by one `counter` but outside what it reserves for them.
  OutsideSlot,
  /// The store of a payload, and the write of the minimum or maximum that it belongs to. Each
  /// thread of the witness makes both.
  TornPayload,
  /// Two updates of one location that do not commute. Each thread of the witness makes both.
  MixedUpdates,
  /// An atomic store of a first value, and an update.
  AtomicReset,
  /// An atomic of block scope, and an atomic or an update of another block.
  NarrowScope,
  /// A barrier, and what a thread that skips it goes on to, unless it exits.
  DivergentBarrier,
  /// A barrier of the grid that a block skips.
  DivergentGrid,
  /// An access at an address that is no multiple of `alignment`, which its `type` needs. The
  /// witness has one thread.
  Misaligned,
  /// A write that a second block would repeat.
  SingleBlock,
  /// An access that is safe only within `blockLimit`, or in blocks of whole `blockMultiple`s.
  ImpliedBlock,
  /// A write that is safe if `conditions` hold.
  AssumedLayout,
  /// A write that is safe only if the rows of a flattened table do not overlap.
  AssumedRows,
  /// A kernel that is taken for a copy of `original`.
  UncheckedCopy,
  /// An op that was not analysed, for the reason in `gap`.
  Gap,
};

enum class GapKind { Unmodelled, Recursion, CallDepth, UnknownPointer, Budget };

enum class Remedy {
  None,
  BlockBarrier,
  WarpBarrier,
  /// The read and the store are one statement, and a barrier belongs between them.
  SplitStatement,
  /// The barrier that is there lacks the flag for this memory.
  AddMemoryFlag,
  HoistBarrier,
  /// Each side of a branch has a barrier, and whole warps take one or the other.
  JoinBarriers,
  UsePackedVector,
  AccessParts,
  SetBeforeLaunch,
  SplitKernel,
  ReadInSecondKernel,
  SeparateBuffers,
  OneOwner,
  StoreWholeVector,
  UseAtomic,
  /// The update is made atomic, and the plain access must still be ordered with it.
  OrderWithUpdate,
  StoreOnlyKept,
  ReserveAll,
  PackPayload,
  OneAssignment,
  WidenScope,
};

struct Finding {
  FindingKind kind = FindingKind::Conflict;
  Diag diag = Diag::DataRace;
  FuncOp kernel;
  /// The diagnostic stands at the first. The second has no op if there is none.
  Subject first, second;
  std::optional<Witness> witness;
  Remedy remedy = Remedy::None;
  /// Replaces the default severity of `diag`.
  std::optional<Severity> severity;

  // Each of these belongs to one kind.
  Subject counter;
  /// The axis along which the grid is taken to be 1; empty for all of them.
  std::optional<unsigned> assumedAxis;
  /// 0 for an axis without a limit.
  std::array<int64_t, 3> blockLimit{};
  FuncOp original;
  GapKind gap = GapKind::Unmodelled;
  Type type;
  int64_t alignment = 0;
  int64_t blockMultiple = 0;
  std::vector<LayoutCondition> conditions;
  /// A parameter that would keep the threads apart if no value came twice in it.
  std::string distinctArray;

  /// The fault is shown to happen, by a witness.
  bool isProven() const {
    return diag == Diag::DataRace || diag == Diag::LostUpdate || diag == Diag::DivergentBarrier;
  }
  /// Where its diagnostic stands.
  Operation *op() const { return first.stack().front(); }
};

struct Message {
  std::string text;
  std::vector<Note> notes;
};
Message messageFor(const Finding &finding);
/// Adds a note on `distinctArray`, if there is one.
void noteDistinctArray(const Finding &finding, std::vector<Note> &notes);

/// A clause for a lost update: "thread 0 of block 0 and thread 0 of block 1 both update 'total'",
/// or "threads may update the same element of 'hist', depending on the data".
std::string describeCollision(const Finding &lostUpdate);

} // namespace kerf

#endif // KERF_ANALYSIS_FINDINGS_H
