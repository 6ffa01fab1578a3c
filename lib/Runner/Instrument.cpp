#include "CodeGen.h"
#include "Lowering.h"
#include "Machine.h"
#include "Runtime.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace kerf::runner {
namespace {

/// The innermost place that the user wrote.
std::string placeOf(const Instruction &instruction) {
  for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt())
    if (at->getLine() && !at->getFilename().contains("kerf-prelude/") &&
        !at->getFilename().starts_with("<"))
      return formatv("{0}:{1}:{2}", at->getFilename(), at->getLine(), at->getColumn());
  return "kerf-run";
}

/// Everything computed from `root`.
SmallPtrSet<const Value *, 16> dependents(const Value *root) {
  SmallPtrSet<const Value *, 16> found = {root};
  for (SmallVector<const Value *> pending = {root}; !pending.empty();)
    for (const User *user : pending.pop_back_val()->users())
      if (found.insert(user).second)
        pending.push_back(user);
  return found;
}

/// Whether a stale value from `load` would do no harm, because it is only the first guess of one of
/// the `retries`, or only decides whether to try it.
bool onlyPreparesAtomic(const LoadInst &load, ArrayRef<Instruction *> retries) {
  const Value *object = getUnderlyingObject(load.getPointerOperand(), 0);
  return any_of(retries, [&](const Instruction *atomic) {
    if (getUnderlyingObject(atomic->getOperand(0), 0) != object)
      return false;
    SmallPtrSet<const Value *, 16> flow = dependents(&load);
    if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(atomic))
      if (flow.contains(exchange->getCompareOperand()))
        return true;
    return any_of(flow, IsaPred<BranchInst>) &&
           none_of(flow, IsaPred<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>);
  });
}

bool isRetryOrExtreme(const Instruction &instruction) {
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  return isa<AtomicCmpXchgInst>(instruction) ||
         (update && is_contained({AtomicRMWInst::Min, AtomicRMWInst::Max, AtomicRMWInst::UMin,
                                  AtomicRMWInst::UMax},
                                 update->getOperation()));
}

/// Whether every access through `pointer` can be traced back to it.
bool staysInSight(const Value *pointer) {
  return all_of(pointer->uses(), [](const Use &use) {
    const User *user = use.getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user))
      return staysInSight(user);
    return isa<LoadInst, MemIntrinsic>(user) ||
           (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

bool isRuntime(StringRef name) {
  return any_of(runtimeFunctions(), [&](RuntimeFunction known) { return known.name == name; });
}

/// The host's math library is all that a kernel may call outside the runtime.
bool isMathFunction(const Function &function) {
  auto isPointer = [](const Argument &argument) { return argument.getType()->isPointerTy(); };
  return !function.getName().starts_with("_") && !function.arg_empty() &&
         function.getArg(0)->getType()->isFloatingPointTy() && none_of(function.args(), isPointer);
}

class FunctionInstrumenter {
public:
  FunctionInstrumenter(Function &function, std::vector<Site> &sites)
      : function(function), layout(function.getDataLayout()), sites(sites),
        builder(function.getContext()) {}

  void run() {
    SmallVector<Instruction *> original(make_pointer_range(instructions(function)));
    retries = filter_to_vector(original, [](Instruction *each) { return isRetryOrExtreme(*each); });
    for (Instruction *instruction : original)
      if (auto *load = dyn_cast<LoadInst>(instruction); load && onlyPreparesAtomic(*load, retries))
        harmlessLoads.insert(load);
    registerLocals(original);
    trackPositions(original);
    countSteps();
    for (Instruction *instruction : original)
      visit(*instruction);
  }

private:
  CallInst *call(StringRef name, ArrayRef<Value *> arguments, Type *result = nullptr) {
    auto types = map_to_vector(arguments, [](Value *argument) { return argument->getType(); });
    return builder.CreateCall(
        function.getParent()->getOrInsertFunction(
            name, FunctionType::get(result ? result : builder.getVoidTy(), types, false)),
        arguments);
  }
  Value *integer(Value *pointer) { return builder.CreatePtrToInt(pointer, builder.getInt64Ty()); }
  Value *addSite(const Instruction &instruction, Site site = {}) {
    site.place = placeOf(instruction);
    sites.push_back(std::move(site));
    return builder.getInt32(sites.size() - 1);
  }

  /// The size of a private object whose extent is known.
  std::optional<uint64_t> extentOf(const Value *object) const {
    if (const auto *local = dyn_cast<AllocaInst>(object))
      if (std::optional<TypeSize> size = local->getAllocationSize(layout))
        return size->getFixedValue();
    if (const auto *argument = dyn_cast<Argument>(object); argument && argument->hasByValAttr())
      return layout.getTypeAllocSize(argument->getParamByValType());
    // Only the built-in variables are left as globals.
    if (const auto *variable = dyn_cast<GlobalVariable>(object))
      return layout.getTypeAllocSize(variable->getValueType());
    return std::nullopt;
  }

  void registerLocals(ArrayRef<Instruction *> original) {
    uint32_t count = 0;
    auto add = [&](Value *object, BasicBlock::iterator where) {
      if (!extentOf(object) || staysInSight(object))
        return;
      builder.SetInsertPoint(where);
      call("__kerf_add_local", {integer(object), builder.getInt64(*extentOf(object))});
      ++count;
    };
    for (Argument &argument : function.args())
      add(&argument, function.getEntryBlock().begin());
    for (Instruction *instruction : original)
      if (instruction->getParent()->isEntryBlock() && isa<AllocaInst>(instruction))
        add(instruction, std::next(instruction->getIterator()));
    for (Instruction *instruction : original) {
      builder.SetInsertPoint(instruction);
      if (count && isa<ReturnInst>(instruction))
        call("__kerf_drop_locals", {builder.getInt32(count)});
    }
  }

  /// Before each wait, tells the runtime how far the thread has come.
  void trackPositions(ArrayRef<Instruction *> original) {
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    DenseMap<const Instruction *, uint32_t> order;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      for (Instruction &instruction : *block)
        order.try_emplace(&instruction, order.size());

    DenseMap<Loop *, PHINode *> iterations;
    auto iterationOf = [&](Loop *loop) {
      PHINode *&counter = iterations[loop];
      if (!counter) {
        BasicBlock *header = loop->getHeader();
        counter = PHINode::Create(builder.getInt32Ty(), 2, "", header->begin());
        Value *next =
            BinaryOperator::CreateAdd(counter, builder.getInt32(1), "", header->getFirstNonPHIIt());
        for (BasicBlock *from : predecessors(header))
          counter->addIncoming(loop->contains(from) ? next : builder.getInt32(0), from);
      }
      return counter;
    };

    for (Instruction *instruction : original) {
      auto *wait = dyn_cast<CallInst>(instruction);
      if (!wait ||
          !is_contained({"__kerf_barrier", "__kerf_meet"}, wait->getCalledOperand()->getName()))
        continue;
      SmallVector<std::pair<uint32_t, Value *>> levels = {{order[wait], builder.getInt32(0)}};
      for (Loop *loop = loops.getLoopFor(wait->getParent()); loop; loop = loop->getParentLoop())
        levels.emplace_back(order[loop->getHeader()->getTerminator()], iterationOf(loop));
      builder.SetInsertPoint(wait);
      for (auto [depth, level] : enumerate(reverse(levels)))
        call("__kerf_position",
             {builder.getInt32(depth), builder.getInt32(level.first), level.second});
    }
  }

  void countSteps() {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
    FindFunctionBackedges(function, backEdges);
    for (auto [from, to] : backEdges) {
      auto *last = const_cast<Instruction *>(from->getTerminator());
      builder.SetInsertPoint(last);
      call("__kerf_step", {addSite(*last)});
    }
  }

  /// Makes operand `operand` of `instruction`, an address of `size` bytes, a checked one.
  void check(Instruction &instruction, unsigned operand, Value *size, MaybeAlign alignment,
             Site site) {
    Value *pointer = instruction.getOperand(operand);
    Value *object = getUnderlyingObject(pointer, 0);
    if (function.getName() == entryName && object == function.getArg(0))
      return;
    builder.SetInsertPoint(&instruction);
    size = builder.CreateZExt(size, builder.getInt64Ty());
    site.alignment = alignment.valueOrOne().value();
    if (std::optional<uint64_t> extent = extentOf(object)) {
      int64_t offset = 0;
      auto *fixed = dyn_cast<ConstantInt>(size);
      if (!fixed || GetPointerBaseWithConstantOffset(pointer, offset, layout) != object ||
          offset < 0 || offset + fixed->getZExtValue() > *extent)
        call("__kerf_check_local", {integer(object), builder.getInt64(*extent), integer(pointer),
                                    size, addSite(instruction, site)});
      return;
    }
    Value *real = call("__kerf_access", {integer(pointer), size, addSite(instruction, site)},
                       builder.getInt64Ty());
    instruction.setOperand(operand, builder.CreateIntToPtr(real, pointer->getType()));
    if (writes(site.kind)) {
      builder.SetInsertPoint(instruction.getNextNode());
      call("__kerf_wrote", {});
    }
  }

  Value *sizeOf(Value *value) {
    return builder.getInt64(layout.getTypeStoreSize(value->getType()));
  }

  /// Atomics become plain operations, since only one thread runs at a time.
  void visit(Instruction &instruction) {
    using enum AccessKind;
    // The address that a kernel sees may be aligned further than the bytes behind it.
    constexpr Align storageAlignment = Align::Of<std::max_align_t>();
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      // CUDA has no atomic load; a volatile one is the same instruction.
      bool atomic = load->isAtomic() || load->isVolatile() || harmlessLoads.contains(load);
      check(*load, 0, sizeOf(load), load->getAlign(), {.kind = atomic ? AtomicRead : Read});
      load->setAtomic(AtomicOrdering::NotAtomic);
      load->setAlignment(std::min(load->getAlign(), storageAlignment));
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      check(*store, 1, sizeOf(store->getValueOperand()), store->getAlign(),
            {.kind = store->isAtomic() ? AtomicWrite : Write, .isVolatile = store->isVolatile()});
      store->setAtomic(AtomicOrdering::NotAtomic);
      store->setAlignment(std::min(store->getAlign(), storageAlignment));
    } else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
      bool bitwise = is_contained({AtomicRMWInst::And, AtomicRMWInst::Or, AtomicRMWInst::Xor},
                                  update->getOperation());
      check(*update, 0, sizeOf(update), update->getAlign(),
            {.kind = AtomicWrite, .preservesBytes = bitwise});
      lowerAtomicRMWInst(update);
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      check(*exchange, 0, sizeOf(exchange->getNewValOperand()), exchange->getAlign(),
            {.kind = AtomicWrite, .preservesBytes = true});
      lowerAtomicCmpXchgInst(exchange);
    } else if (auto *fill = dyn_cast<MemIntrinsic>(&instruction)) {
      if (auto *copy = dyn_cast<MemTransferInst>(fill)) {
        check(*copy, 1, copy->getLength(), copy->getSourceAlign(), {.kind = Read});
        copy->setSourceAlignment(std::min(copy->getSourceAlign().valueOrOne(), storageAlignment));
      }
      check(*fill, 0, fill->getLength(), fill->getDestAlign(), {.kind = Write});
      fill->setDestAlignment(std::min(fill->getDestAlign().valueOrOne(), storageAlignment));
    } else if (auto *callee = dyn_cast<CallInst>(&instruction)) {
      visitCall(*callee);
    } else if (isa<UnreachableInst>(instruction)) {
      stopBefore(instruction, "reaches the end of a function that should have returned a value");
    }
  }

  void stopBefore(Instruction &instruction, const Twine &message) {
    builder.SetInsertPoint(&instruction);
    call("__kerf_site", {addSite(instruction)});
    call("__kerf_cannot_run", {builder.CreateGlobalString(message.str())});
  }

  void refuse(CallInst &instruction, const Twine &message) {
    stopBefore(instruction, message);
    if (!instruction.getType()->isVoidTy())
      instruction.replaceAllUsesWith(PoisonValue::get(instruction.getType()));
    instruction.eraseFromParent();
  }

  void checkIndirectCall(CallInst &instruction) {
    Value *wild = builder.getTrue();
    for (Function &candidate : *function.getParent())
      if (!candidate.isDeclaration() && candidate.hasAddressTaken())
        wild = builder.CreateAnd(wild,
                                 builder.CreateICmpNE(instruction.getCalledOperand(), &candidate));
    Instruction *branch = SplitBlockAndInsertIfThen(wild, &instruction, false);
    branch->setDebugLoc(instruction.getDebugLoc());
    stopBefore(*branch, "calls through a pointer that points to no function");
  }

  void visitCall(CallInst &instruction) {
    if (instruction.isInlineAsm())
      return refuse(instruction, "kerf-run cannot execute inline assembly");
    auto *callee = dyn_cast<Function>(instruction.getCalledOperand());
    builder.SetInsertPoint(&instruction);
    if (!callee || !callee->isDeclaration()) {
      call("__kerf_step", {addSite(instruction)});
      for (unsigned index = 0; index < instruction.arg_size(); ++index)
        if (Type *copied = instruction.getParamByValType(index))
          check(instruction, index, builder.getInt64(layout.getTypeAllocSize(copied)), {}, {});
      builder.SetInsertPoint(&instruction);
      if (!callee)
        checkIndirectCall(instruction);
    } else if (isRuntime(callee->getName())) {
      call("__kerf_site", {addSite(instruction)});
    } else if (callee->getIntrinsicID() == Intrinsic::trap) {
      refuse(instruction, "the kernel traps");
    } else if (callee->isIntrinsic() ? callee->isTargetIntrinsic() : !isMathFunction(*callee)) {
      refuse(instruction, "kerf-run has no definition of '" + demangle(callee->getName()) + "'");
    }
  }

  Function &function;
  const DataLayout &layout;
  std::vector<Site> &sites;
  IRBuilder<> builder;
  SmallVector<Instruction *> retries;
  SmallPtrSet<const LoadInst *, 4> harmlessLoads;
};

void bindBuiltInVariables(Module &module) {
  Coordinates &at = Machine::coordinates;
  const std::pair<StringRef, Extent *> variables[] = {{"threadIdx", &at.threadIdx},
                                                      {"blockIdx", &at.blockIdx},
                                                      {"blockDim", &at.blockDim},
                                                      {"gridDim", &at.gridDim}};
  for (auto [name, place] : variables)
    if (GlobalVariable *variable = module.getNamedGlobal(name))
      variable->replaceAllUsesWith(ConstantExpr::getIntToPtr(
          ConstantInt::get(Type::getInt64Ty(module.getContext()), reinterpret_cast<Address>(place)),
          variable->getType()));
}

} // namespace

std::vector<Site> instrument(Module &module) {
  std::vector<Site> sites;
  for (Function &function : module)
    if (!function.isDeclaration())
      FunctionInstrumenter(function, sites).run();
  bindBuiltInVariables(module);
  StripDebugInfo(module);
  return sites;
}

} // namespace kerf::runner
