#include "kerf/Dialect/Requirements.h"
#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Helpers.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Support/GeneratedNames.h"

using namespace kerf;

static bool updatesFloat(Operation *atomic) {
  auto pointer = dyn_cast<PointerType>(atomic->getOperand(0).getType());
  return pointer && scalarType(pointer.getElement()).isF32();
}

static Requirement requirementOfHelper(HelperOp op) {
  const HelperInfo &row = *findHelper(op.getName());
  if (row.role == HelperRole::Combined || row.id == Helper::CommitExactly)
    return {.family = family::reductions, .feature = "combining updates"};
  if (row.id == Helper::AtomicMinWide || row.id == Helper::AtomicMaxWide)
    return {.family = family::wideAtomics, .feature = "a 64-bit atomic"};
  if (llvm::is_contained({Helper::AtomicAdd, Helper::AtomicSub, Helper::AddForAll}, row.id) &&
      updatesFloat(op))
    return {.family = family::floatAtomics, .feature = "an atomic on a float"};
  return {};
}

static Requirement requirementOfOperation(Operation *op) {
  if (auto call = dyn_cast<BuiltinOp>(op)) {
    const Builtin &row = call.getBuiltin();
    return {row.leastMetal, row.leastSM,
            std::max(row.leastFamily, row.involvesWarp() ? family::shuffles : family::oldest),
            row.involvesWarp() ? "this SIMD-group function" : "this function"};
  }
  if (auto helper = dyn_cast<HelperOp>(op))
    return requirementOfHelper(helper);
  if (auto param = dyn_cast<ParamOp>(op); param && param.getName() == generated::arguments)
    return {.metal = 300, .family = family::argumentBuffers, .feature = "an argument buffer"};
  // A translation has no lambdas.
  if (isa<ConstructOp>(op) && op->hasAttr(marks::captured) && !isTranslation(op))
    return {.metal = 320};
  if (isa<FenceOp>(op))
    return {.metal = 320, .family = family::fences, .feature = "a fence"};
  if (isa<AtomicOp, CompareExchangeOp>(op) && updatesFloat(op))
    return {.family = family::floatAtomics, .feature = "an atomic on a float"};
  if (isa<AtomicOp>(op) && scalarType(innermostType(op->getOperand(0).getType())).isInteger(64))
    return {.family = family::wideAtomics, .feature = "a 64-bit atomic"};
  return {};
}

Requirement kerf::requirementOf(Operation *op) {
  Requirement least = requirementOfOperation(op);
  for (Type type : op->getResultTypes())
    if (scalarType(innermostType(type)).isBF16())
      least.metal = std::max(least.metal, 310U);
  return least;
}

bool kerf::mayUseFamily(Operation *within, unsigned family) {
  auto module =
      isa<ModuleOp>(within) ? cast<ModuleOp>(within) : within->getParentOfType<ModuleOp>();
  mlir::IntegerAttr named = marks::gpuFamily.of(module);
  return !named || !targetOf(module).isMSL() || named.getInt() >= family;
}

bool kerf::isLinearTexture(TextureType type, ModuleOp module) {
  auto stopAtAtomic = [](BuiltinOp op) {
    return op.getBuiltin().effect == BuiltinEffect::UsesTextureObject
               ? mlir::WalkResult::interrupt()
               : mlir::WalkResult::advance();
  };
  return targetOf(module).isCUDA() && type.getAccess() == TextureAccess::ReadWrite &&
         type.getElement().isInteger(32) && module.walk(stopAtAtomic).wasInterrupted();
}
