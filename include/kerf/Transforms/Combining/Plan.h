// Decides, from how its address varies, how each of a kernel's atomic updates is to be combined.

#ifndef KERF_TRANSFORMS_COMBINING_PLAN_H
#define KERF_TRANSFORMS_COMBINING_PLAN_H

#include "kerf/Transforms/Combining/Candidates.h"
#include "kerf/Transforms/Combining/Dealing.h"
#include <memory>

namespace kerf {

/// Those from `Fixed` on keep something in a `Holder`.
enum class Strategy {
  /// The atomic stays.
  Plain,
  /// A minimum or maximum looks before it updates.
  Test,
  /// Lanes that name one place share an atomic.
  Warp,
  /// The same in Metal's threadgroup memory, where all lanes must name one place.
  Together,
  /// The same for 16-bit floats in device memory, of which neighbours also share one.
  Pairs,
  /// All threads would add the same to one place, so the first adds it for them.
  Once,
  /// The block has one place, and each thread keeps its part in a register.
  Fixed,
  /// A thread keeps its updates of neighbouring elements in registers.
  Span,
  /// The block gathers updates in a shared copy of the buffer.
  Table,
  /// The block gathers updates in shared memory, by address.
  Cache,
  /// The block takes all its slots from a counter at once.
  Slots,
  /// The terms of an exact sum go to their workspace.
  Exact,
};

/// What an address was seen to do, and so why its update has the form that it has.
enum class Reason {
  None,
  OnePlace,
  Small,
  FromData,
  SameInWarp,
  SameInLoop,
  Members,
  IgnoresBlock,
  Periodic,
  InRuns,
  Rows,
  MayBeSorted
};

/// When a span leaves the registers, other than at the end of the kernel.
enum class Release {
  Never,
  /// In each round of its loop.
  EachRound,
  /// After each block, or each batch of blocks, that a twin runs.
  EachBlock,
  EachBatch,
  /// When its address changes.
  OnMove,
  /// The same, and after each batch.
  EachRun,
};

/// A variable of the kernel that holds updates back.
struct Holder {
  Strategy strategy;
  /// The helper that describes the update, such as `kerf_sum`.
  Helper operation;
  Type type;
  std::string typeSpelling;
  /// The name of the buffer, as an identifier.
  std::string stem;
  /// The parameter or global at whose start a table or a cache is anchored; for a cache, maybe
  /// null.
  Operation *origin = nullptr;
  /// The elements of a table or a span, or of the widest span that a cache takes.
  unsigned size = 1;
  /// How many copies a table keeps of each element, and how many bytes a cache has.
  unsigned copies = 1, bytes = 0;
  /// It uses shared memory and barriers, so that the whole block must come along.
  bool blockWide = false;
  /// A thread may update one place many times, which repays its cost even in a small launch.
  bool repeated = false;
  /// The cache's addresses come from data; and it is worth all the memory that it can get.
  bool fromData = false, large = false;

  /// For a span or a cache of an exact sum's terms: the holder of its workspace.
  std::optional<unsigned> sums;

  /// For a span: the cache that it leaves into, and the span whose commit it shares.
  std::optional<unsigned> sink, leader;
  Release release = Release::Never;
  LoopOp loop;
  CallPath loopPath;
  /// The lanes of a warp are likely to hold the same span.
  bool together = false;
};

/// An atomic, as reached by one call path.
struct Site {
  /// In some instances of a template this may be a call that stands in for the atomic, or null.
  Operation *op = nullptr;
  CallPath path;
  std::string buffer;
  Strategy strategy = Strategy::Plain;
  Reason reason = Reason::None;
  std::optional<Helper> operation;
  /// Indices into `Plan::holders`: for `Fixed`, one for each component of a vector.
  SmallVector<unsigned, 1> holders;
  /// For a span or an exact sum: the helper that takes the update. Its element of a span is `slot`,
  /// plus the round of each of `slotLoops` times the elements that it moves by.
  Helper taker = Helper::Hold;
  int64_t slot = 0;
  SmallVector<EnclosingLoop, 1> slotLoops;
  /// Why no more was done, as a clause; empty if nothing stood in the way.
  StringRef obstacle;
};

/// How a twin goes through the grid.
struct Walk {
  /// A bit for each axis, the fourth being the rounds of a dealt loop: those that the kernel tells
  /// apart, and those along which its updates keep their addresses.
  unsigned axes = 1, course = 0;
  /// The site whose address comes again with a period.
  std::optional<unsigned> periodic;
  /// Outermost first.
  SmallVector<Dealing, 2> dealings;
  /// A thread acts as several neighbours; and with `inRows`, as eight that update one row.
  bool neighbours = false, inRows = false;
  /// Several blocks may run as one, and share its caches.
  bool teams = false;

  bool deals(Dealing::Way way) const {
    return llvm::any_of(dealings, [&](const Dealing &each) { return each.way == way; });
  }
};

struct Plan {
  FuncOp kernel;
  std::shared_ptr<const KernelAccesses> accesses;
  std::vector<Site> sites;
  std::vector<Holder> holders;
  Walk walk;
  /// Some place belongs to one block, and the threads of that block contend for it.
  bool hasPlacePerBlock = false;
  /// The instances do not all have the same statements, so those cannot be rearranged.
  bool isRigid = false;

  bool needsWholeBlock() const {
    return llvm::any_of(holders, [](const Holder &holder) { return holder.blockWide; });
  }
  /// If one update is made once for all threads, all are.
  bool threadsAreAlike() const {
    return !sites.empty() && sites.front().strategy == Strategy::Once;
  }
  bool uses(Strategy strategy) const {
    return llvm::any_of(holders, [&](const Holder &holder) { return holder.strategy == strategy; });
  }
};

struct PlanOptions {
  bool tuneAtomics = false;
  /// The plan is for a twin, in which a block does the work of many.
  bool coarse = false;
  /// A thread of the twin can act as any other.
  bool remapsThreads = false;
  /// Nothing is combined, but the terms of exact sums go to their workspaces.
  bool onlyExact = false;
};

/// The kernels that share one text, the instances of a template, are planned together.
SmallVector<SmallVector<FuncOp, 1>> kernelsByText(ModuleOp module);
/// Whether one of them has atomics to combine or exact sums, and is not itself the outcome of
/// combining.
bool hasCandidates(ArrayRef<FuncOp> kernels, const mlir::SymbolTable &symbols, bool tuneAtomics);
/// A plan for each of those kernels, all to the same effect on the text.
std::vector<Plan> planCombining(ArrayRef<FuncOp> kernels, const AccessFinder &finder,
                                const mlir::SymbolTable &symbols, PlanOptions options);
/// The plan as it applies to another instance of its kernel, or to a fresh copy.
Plan transferPlan(const Plan &plan, FuncOp kernel, Counterparts &counterparts);

/// Whether the kernel is MSL that runs in whole blocks, as CUDA or as a twin (`coarse`), so that
/// threads beyond the dispatch must stay idle.
bool hasRaggedEdge(FuncOp kernel, bool coarse);
/// Whether threads that now leave early may instead wait at a barrier at the end.
bool canGatherBlock(FuncOp kernel, const KernelAccesses &accesses, bool coarse);

} // namespace kerf

#endif // KERF_TRANSFORMS_COMBINING_PLAN_H
