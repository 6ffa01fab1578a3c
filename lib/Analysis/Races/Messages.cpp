// The wording of findings: what collides, which two threads, and what to write instead.

#include "kerf/Analysis/Findings.h"
#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/TypeNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace kerf;

using Triple = std::array<int64_t, 3>;

static std::string quoted(StringRef name) { return "'" + name.str() + "'"; }
static std::string nameOf(const Subject &access) { return quoted(access.buffer.name); }
static std::string nameOf(FuncOp function) { return quoted(function.getSourceName()); }

static std::string verbFor(const Subject &access) {
  // In the order of `AccessKind`.
  static constexpr const char *verbs[] = {
      "reads", "writes", "updates", "atomically reads", "atomically writes", "atomically updates",
      "writes"};
  return access.inUpdate ? "updates" : verbs[static_cast<size_t>(access.kind)];
}

/// One number for each axis, up to the last along which `extents` is more than 1.
static std::string alongAxes(const Triple &numbers, const Triple &extents, StringRef separator) {
  size_t axes = extents[2] > 1 ? 3 : extents[1] > 1 ? 2 : 1;
  return llvm::join(llvm::map_range(ArrayRef(numbers).take_front(axes), llvm::itostr), separator);
}

static std::string describeThread(const ThreadId &id, const Witness &witness) {
  auto position = [](const Triple &at, const Triple &extents) {
    std::string text = alongAxes(at, extents, ", ");
    return extents[1] * extents[2] == 1 ? text : "(" + text + ")";
  };
  return "thread " + position(id.thread, witness.block) + " of block " +
         position(id.block, witness.grid);
}

/// Such as " (2 blocks of 256 threads, n = 512)".
static std::string circumstances(const Witness &witness) {
  auto count = [](const Triple &extents, const char *noun) {
    return alongAxes(extents, extents, " x ") + noun + (extents == Triple{1, 1, 1} ? "" : "s");
  };
  std::string text =
      " (" + count(witness.grid, " block") + " of " + count(witness.block, " thread");
  int namesLeft = 4;
  for (const Witness::Parameter &parameter : witness.parameters)
    if (parameter.matters && namesLeft-- > 0)
      text += ", " + parameter.name + " = " + std::to_string(parameter.value);
  return text + (witness.assumesData ? ", for some data)" : ")");
}

static std::string placeOf(const Subject &access, const Witness &witness) {
  if (access.buffer.texture)
    return "one texel of " + nameOf(access);
  if (access.elementSize == 0 || (witness.offset == 0 && access.address == AddressKind::Constant))
    return nameOf(access);
  // A stride that no launch gives has an arbitrary value, and so has the index.
  if (witness.offset > INT32_MAX)
    return "one element of " + nameOf(access);
  return "element " + std::to_string(witness.offset / access.elementSize) + " of " +
         (access.inRow ? "a row of " : "") + nameOf(access);
}

std::string kerf::describeCollision(const Finding &lostUpdate) {
  const Subject &update = lostUpdate.first;
  if (const std::optional<Witness> &witness = lostUpdate.witness)
    return describeThread(witness->first, *witness) + " and " +
           describeThread(witness->second, *witness) + " both update " + placeOf(update, *witness);
  if (update.address == AddressKind::Data)
    return "threads may update the same element of " + nameOf(update) + ", depending on the data";
  if (update.address == AddressKind::Varying)
    return "kerf cannot show that threads update different elements of " + nameOf(update);
  return "several threads may update " + nameOf(update);
}

static std::string describeGap(GapKind gap, Operation *op) {
  if (gap == GapKind::UnknownPointer)
    return "the target of this pointer";
  if (gap == GapKind::Budget)
    return "all of this kernel within the budget of steps";
  if (gap != GapKind::Unmodelled)
    return (gap == GapKind::Recursion ? "the recursive call of " : "the deeply nested call of ") +
           nameOf(calleeOf(cast<CallOp>(op)));
  if (auto builtin = dyn_cast<BuiltinOp>(op))
    return "a call of " + quoted(builtin.getBuiltin().name);
  if (auto helper = dyn_cast<HelperOp>(op))
    return "the call of " + helper.getName().str();
  auto opaque = dyn_cast<OpaqueOp>(op);
  return (opaque ? opaque.getWhat() : op->getName().getStringRef()).str();
}

/// The loops around an access and around the calls that lead to it, outermost first.
static SmallVector<Operation *> loopsAround(const Occurrence &access) {
  SmallVector<Operation *> loops;
  for (Operation *op : access.stack())
    while ((op = op->getParentOfType<LoopOp>()))
      loops.push_back(op);
  return llvm::to_vector(llvm::reverse(loops));
}

/// By how many rounds of a loop around both the first access of a conflict is ahead of the second.
static int64_t roundsAhead(const Finding &finding) {
  const std::optional<Witness> &witness = finding.witness;
  if (finding.kind != FindingKind::Conflict || !witness || !witness->sameBlock())
    return 0;
  SmallVector<Operation *> first = loopsAround(finding.first), second = loopsAround(finding.second);
  // A witness leaves out the rounds of an unrolled loop.
  if (first.size() != witness->first.rounds.size() &&
      second.size() != witness->second.rounds.size())
    return 0;
  for (auto [one, other, mine, theirs] :
       llvm::zip(first, second, witness->first.rounds, witness->second.rounds))
    if (one != other || mine != theirs)
      return one == other ? mine - theirs : 0;
  return 0;
}

static std::string describeRemedy(const Finding &finding) {
  bool isMetal = sourceLanguage(finding.kernel) == Language::MSL;
  std::string barrier = isMetal ? "threadgroup_barrier" : "__syncthreads()";
  const Buffer &buffer = finding.first.buffer;
  switch (finding.remedy) {
  case Remedy::None:
    break;
  case Remedy::BlockBarrier:
    return "put " + barrier +
           (roundsAhead(finding) ? " at the end of the loop" : " between the two") +
           ", where every thread reaches it";
  case Remedy::WarpBarrier:
    return std::string("the threads of a warp do not run in lock step, and 'volatile' does not "
                       "make them; put ") +
           (isMetal ? "simdgroup_barrier" : "__syncwarp()") +
           " between each read and write, or use " +
           (isMetal ? "simd_shuffle_down or simd_sum" : "__shfl_down_sync");
  case Remedy::SplitStatement:
    return "read into a variable first, and put " + barrier +
           " between that and the store, and again after it";
  case Remedy::AddMemoryFlag:
    return std::string("the barrier between them does not order this memory; add mem_flags::") +
           (buffer.texture                       ? "mem_texture"
            : buffer.space == Space::Threadgroup ? "mem_threadgroup"
                                                 : "mem_device");
  case Remedy::HoistBarrier:
    return "move the barrier to where every thread reaches it, and guard only the work before and "
           "after it";
  case Remedy::JoinBarriers:
    return "whole warps wait at another barrier in its place, which works on NVIDIA's GPUs but is "
           "undefined in CUDA; end the branch before one barrier for all";
  case Remedy::UsePackedVector: {
    auto vector = cast<VecType>(finding.type);
    return "cast to packed_" + scalarName(vector.getElement(), Language::MSL) +
           std::to_string(vector.getSize()) + ", which is aligned like its components";
  }
  case Remedy::AccessParts:
    return "access the parts with the type that the memory has, or pad the layout";
  case Remedy::SetBeforeLaunch:
    return "a barrier holds back one block only; set the first value before the launch, or in a "
           "kernel of its own";
  case Remedy::SplitKernel:
    return "a barrier holds back one block only, and blocks run in no fixed order; split the "
           "kernel in two at the barrier";
  case Remedy::ReadInSecondKernel:
    return "blocks run in no fixed order; read the result in a second kernel";
  case Remedy::SeparateBuffers:
    return "threads run in no fixed order; read from one buffer and write to another";
  case Remedy::OneOwner:
    return "give each thread an element of its own, or let only one thread store";
  case Remedy::StoreWholeVector:
    return "Metal may rewrite the whole vector for a store to one component; let one thread store "
           "the vector, or index an array of scalars";
  case Remedy::UseAtomic:
    return "use an atomic, or let kerf write one with --promote=possible";
  case Remedy::OrderWithUpdate:
    return "the update becomes atomic, but that does not order it with a plain access";
  case Remedy::StoreOnlyKept:
    return "store only what is kept, as in 'if (keep) out[(*n)++] = value'";
  case Remedy::ReserveAll:
    return "reserve every element that the thread touches";
  case Remedy::PackPayload:
    return std::string(
               targetOf(finding.kernel).isCUDA()
                   ? "kerf repairs just this form, in the kernel itself and with no 'else': 'if "
                     "(... && v > best[k]) { best[k] = v; owner[k] = i; ... }', where 'i' is the "
                     "thread's position in 32 or 64 bits, to settle ties; otherwise it takes"
                   : "within a threadgroup, keep a best value for each thread and compare it once, "
                     "after the loop, which kerf repairs; between them, Metal has no lock and no "
                     "64-bit compare-exchange, so it takes") +
           " three passes: keep only the best value; let the threads that equal it take an atomic "
           "minimum of their positions; let the one that has that position store the payload";
  case Remedy::OneAssignment:
    return "write the two as one assignment, which kerf can make atomic";
  case Remedy::WidenScope:
    return "give the atomic the scope of the device, as 'atomicAdd' has, or give each block "
           "elements of its own";
  }
  return "";
}

static void noteCallers(std::vector<Note> &notes, ArrayRef<Operation *> stack) {
  for (Operation *call : stack.drop_front())
    notes.push_back({call->getLoc(), "called from here"});
}

/// The text of the diagnostic. It adds the notes that come between the callers and the remedy.
static std::string describe(const Finding &finding, std::vector<Note> &notes) {
  const Subject &first = finding.first, &second = finding.second;
  const std::optional<Witness> &witness = finding.witness;
  std::string one = witness ? describeThread(witness->first, *witness) : "";
  std::string other = witness ? describeThread(witness->second, *witness) : "";
  std::string can = finding.isProven() ? "can " : "may ";
  auto note = [&](const Subject &subject, const std::string &text) {
    SmallVector<Operation *> stack = subject.stack();
    bool callersAreShown = llvm::all_of(llvm::drop_begin(stack), [&](Operation *call) {
      return llvm::any_of(notes, [&](const Note &note) { return note.location == call->getLoc(); });
    });
    notes.push_back({stack[0]->getLoc(), text});
    if (!callersAreShown)
      noteCallers(notes, stack);
  };
  auto withoutThreads = [&](const std::string &verb) {
    if (first != second)
      note(second, "the other thread " + verbFor(second) + " it here");
    bool reads = second.kind == AccessKind::Read || second.kind == AccessKind::AtomicRead;
    return "one thread " + verb + " an element of " + nameOf(first) + " that another " + can +
           (reads ? "read" : "write");
  };
  auto laterRound = [](int64_t ahead) {
    return ahead > 1 ? " in a later round" : ahead == 1 ? " in the next round" : "";
  };
  auto onData = [](const Subject &access) {
    return access.address == AddressKind::Data || access.guardedByData;
  };

  switch (finding.kind) {
  case FindingKind::Conflict:
    if (!witness)
      return withoutThreads(verbFor(first)) +
             (onData(first) || onData(second) ? ", depending on the data" : "");
    note(second, other + " " + verbFor(second) + " it here" + circumstances(*witness));
    return one + " " + verbFor(first) + " " + placeOf(first, *witness) +
           laterRound(roundsAhead(finding)) + " while " + other + " " + verbFor(second) + " it" +
           laterRound(-roundsAhead(finding));
  case FindingKind::LostUpdate:
    return describeCollision(finding) + ", so updates can be lost";
  case FindingKind::OutsideSlot: {
    std::string text = withoutThreads("writes"), counter = nameOf(finding.counter);
    note(finding.counter,
         finding.remedy == Remedy::StoreOnlyKept
             ? "a thread that leaves " + counter + " as it is here reserves no element"
             : "a thread owns only the elements by which it advances " + counter + " here");
    if (witness)
      notes.push_back({finding.counter.stack()[0]->getLoc(),
                       one + " and " + other + " share this counter" + circumstances(*witness)});
    return text + ", even if " + counter + " is atomic";
  }
  case FindingKind::TornPayload:
    note(second, (witness ? one + " and " + other : "two threads with one index") +
                     " can win here in turn, and then store in the other order");
    if (first.buffer.name == second.buffer.name)
      return "a part of " + nameOf(first) +
             " is stored by the thread that wins another, but the two cannot change together";
    return nameOf(first) + " is stored by the thread that wins " + nameOf(second) +
           ", but the two cannot change together";
  case FindingKind::MixedUpdates:
    note(second,
         "the other step is here" + (witness ? "; " + one + " and " + other + " take both" : ""));
    return "a thread updates " + nameOf(first) + " in two steps that do not commute, and another " +
           can + "come between them";
  case FindingKind::AtomicReset:
    note(second, other + " updates it here" + circumstances(*witness));
    return one + " sets " + placeOf(first, *witness) + " while " + other +
           " updates it; both are atomic, but the store may wipe out the update";
  case FindingKind::NarrowScope:
    if (!witness)
      return withoutThreads(verbFor(first)) +
             " from another block, but the atomic holds only within a block";
    note(second, other + " " + verbFor(second) + " it here" + circumstances(*witness));
    return one + " and " + other + " both touch " + placeOf(first, *witness) +
           ", but the atomic holds only within a block";
  case FindingKind::DivergentBarrier:
    if (!witness)
      return "kerf cannot show that all the threads of a block reach this barrier";
    if (second.op)
      note(second, other + " goes on to here");
    else
      notes.push_back({finding.op()->getLoc(),
                       "only Apple silicon excuses threads that have exited; other GPUs may hang"});
    return one + " waits at this barrier, but " + other +
           (second.op ? " skips it" : " exits before it") + circumstances(*witness);
  case FindingKind::DivergentGrid:
    return one + " waits here for the whole grid, but " + other + " skips this barrier" +
           circumstances(*witness);
  case FindingKind::Misaligned:
    return one + " " + verbFor(first) + " " + nameOf(first) + " at an offset that is " +
           std::to_string(witness->offset) + " past a multiple of " +
           std::to_string(finding.alignment) + " bytes, which is the alignment of this type";
  case FindingKind::SingleBlock:
    return nameOf(finding.kernel) + " does not read its block's index" +
           (finding.assumedAxis ? std::string(" along ") + "xyz"[*finding.assumedAxis] +
                                      ", so its grid is taken to be 1 that way"
                                : ", so it is taken to run as one block") +
           "; more blocks would race on " + nameOf(first);
  case FindingKind::AssumedLayout: {
    std::string condition = conjunctionOf(finding.conditions);
    bool isOnData = llvm::any_of(finding.conditions, std::mem_fn(&LayoutCondition::isOnData));
    notes.push_back({finding.op()->getLoc(), "to state that, put 'assert(" + condition +
                                                 ");' before this" +
                                                 (isOnData ? ", with the thread's own i" : "")});
    return "threads keep to their own elements of " + nameOf(first) + " if " + condition +
           (isOnData ? " for each i" : "");
  }
  case FindingKind::ImpliedBlock: {
    if (finding.blockMultiple)
      return "the indices into " + nameOf(first) +
             " are taken to mean that a block has a multiple of " +
             std::to_string(finding.blockMultiple) + " threads along x; another size may race";
    SmallVector<std::string> limits;
    for (auto [axis, extent] : llvm::enumerate(finding.blockLimit))
      if (extent)
        limits.push_back(std::to_string(extent) + " along " + "xyz"[axis]);
    return "the indices into " + nameOf(first) + " are taken to mean that a block has at most " +
           llvm::join(limits, " and ") + "; more threads would race";
  }
  case FindingKind::AssumedRows:
    return "by its name, " + nameOf(first) +
           " is taken for a flattened table whose offsets pick rows that do not overlap; equal or "
           "close offsets would race";
  case FindingKind::UncheckedCopy:
    return nameOf(finding.kernel) + " is taken for kerf's copy of " + nameOf(finding.original) +
           " and is not checked; if either has been edited, make the copy again";
  case FindingKind::Gap:
    return "kerf cannot analyse " + describeGap(finding.gap, first.op) + ", so races in " +
           nameOf(finding.kernel) + " may be missed";
  }
  llvm_unreachable("unhandled kind of finding");
}

void kerf::noteDistinctArray(const Finding &finding, std::vector<Note> &notes) {
  if (const std::string &array = finding.distinctArray; !array.empty())
    notes.push_back({finding.op()->getLoc(), "if no value comes twice in " + quoted(array) +
                                                 ", put '// kerf: distinct(" + array +
                                                 ")' above the kernel"});
}

Message kerf::messageFor(const Finding &finding) {
  Message message;
  noteCallers(message.notes, finding.first.stack());
  message.text = describe(finding, message.notes);
  if (finding.remedy != Remedy::None)
    message.notes.push_back({finding.op()->getLoc(), describeRemedy(finding)});
  noteDistinctArray(finding, message.notes);
  if (const std::optional<Witness> &witness = finding.witness; witness && witness->restsOnGuess)
    message.notes.push_back(
        {finding.op()->getLoc(),
         "no launch is known, so blocks of " + alongAxes(witness->block, witness->block, " x ") +
             " threads are a guess, and one warp would not show this; state the size with "
             "'// kerf: block=N'"});
  return message;
}
