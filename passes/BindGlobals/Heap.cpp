#include "Globals.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"

using namespace kerf;

void kerf::lowerHeap(ModuleOp module, mlir::SymbolTable &symbols, Bindings &bindings) {
  SmallVector<BuiltinOp> allocations;
  OpBuilder builder(module.getContext());
  module.walk([&](BuiltinOp call) {
    builder.setInsertionPoint(call);
    if (call.getName() == "malloc")
      allocations.push_back(call);
    else if (call.getName() == "free" && call->use_empty() && !hasSideEffects(call.getOperand(0)))
      eraseTree(call);
    else if (call.getName() == "free")
      replaceTree(call, convert(builder, call.getLoc(), call.getOperand(0), call.getType()));
  });
  if (allocations.empty())
    return;

  auto declare = [&](StringRef wanted, Type type, Space storage, StringRef advice) {
    std::string name = freshName(module, wanted);
    auto global = GlobalOp::create(builder, allocations.front().getLoc(), name, name,
                                   RefType::get(type, Space::Generic), storage, false, nullptr);
    symbols.insert(global);
    bindings[global].advice = advice;
    return global;
  };
  builder.clearInsertionPoint();
  mlir::MLIRContext *context = module.getContext();
  Type byte = uintType(context, 8), word = uintType(context);
  GlobalOp arena = declare("kerf_arena", ArrayType::get(context, byte, 0), Space::Device,
                           "'malloc' and 'new' take from it, and 'free' gives nothing back");
  GlobalOp used = declare("kerf_arena_used", AtomicType::get(context, word), Space::Device,
                          "it counts the bytes taken from the arena");
  GlobalOp size =
      declare("kerf_arena_size", word, Space::Constant, "it is the size of the arena in bytes");
  bindings[arena].isUpToHost = bindings[size].isUpToHost = true;

  for (BuiltinOp call : allocations) {
    Location location = call.getLoc();
    builder.setInsertionPoint(call);
    auto place = [&](GlobalOp global) -> Value {
      return GlobalRefOp::create(builder, location, global.getType(), global.getSymName());
    };
    Value start = CastOp::create(builder, location, PointerType::get(arena.getType().with(byte)),
                                 CastKind::Decay, place(arena));
    Value arguments[] = {start, place(used), LoadOp::create(builder, location, place(size)),
                         call.getOperand(0)};
    replaceTree(call, HelperOp::create(builder, location, call.getType(), mallocHelper, arguments));
  }
}
