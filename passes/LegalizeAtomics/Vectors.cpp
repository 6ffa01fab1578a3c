// Atomics on vectors and on their components.

#include "../PromoteAtomics/Sites.h"
#include "../PromoteAtomics/Temporaries.h"
#include "Lowering.h"
#include "kerf/Analysis/UpdatePlan.h"
#include "kerf/Dialect/Trees.h"
#include <numeric>

using namespace kerf;

/// The scalar that fills a vector; or else the vector.
static Value skipSplat(Value value) {
  Operation *op = value.getDefiningOp();
  auto conversion = dyn_cast<CastOp>(op);
  bool converts = isa<ConstructOp>(op) || (conversion && conversion.getKind() == CastKind::Convert);
  bool splats = converts && op->getNumOperands() == 1 &&
                op->getOperand(0).getType().isIntOrFloat() && isa<VecType>(value.getType());
  return splats ? op->getOperand(0) : value;
}

static Value componentOf(OpBuilder &builder, Value vector, unsigned index) {
  auto listed = vector.getDefiningOp<ConstructOp>();
  if (!listed || listed->getNumOperands() != cast<VecType>(vector.getType()).getSize())
    return SwizzleOp::create(builder, vector.getLoc(), vector, static_cast<int32_t>(index));
  Value component = cloneTree(builder, listed->getOperand(index));
  eraseTree(listed);
  return component;
}

static bool isOneWord(AtomicOp atomic, const Target &target) {
  auto vector = cast<VecType>(locationType(atomic.getPointer()));
  if (atomic.getKind() == AtomicKind::Load)
    return lowerAtomic(atomic, target).form != Lowering::Unsupported;
  // CUDA adds a `__half2` in one instruction.
  return target.isCUDA() && !isTranslation(atomic->getParentOfType<ModuleOp>()) &&
         !isInSharedText(atomic) && atomic.getKind() == AtomicKind::Add && vector.getSize() == 2 &&
         vector.getElement().isF16() && atomic.getValue().getType() == vector;
}

void kerf::splitVectorAtomic(AtomicOp atomic, const Target &target) {
  if (isOneWord(atomic, target))
    return;
  Location location = atomic.getLoc();
  auto type = cast<VecType>(locationType(atomic.getPointer()));
  SmallVector<int32_t> lanes(type.getSize());
  std::iota(lanes.begin(), lanes.end(), 0);
  // In `v.zx += w` the lanes are those of `v`.
  if (auto address = atomic.getPointer().getDefiningOp<AddressOfOp>()) {
    while (auto swizzle = address.getPlace().getDefiningOp<SwizzleOp>()) {
      for (int32_t &lane : lanes)
        lane = swizzle.getLanes()[lane];
      address.getPlaceMutable().assign(swizzle.getBase());
      address.getResult().setType(PointerType::get(address.getPlace().getType()));
      swizzle.erase();
    }
  }

  Temporaries temporaries(atomic);
  OpBuilder &builder = temporaries.builder;
  Value pointer = temporaries.keep(atomic.getPointer(), "place"), operand;
  if (atomic.getValue())
    operand = temporaries.keep(skipSplat(atomic.getValue()), "operand");
  SmallVector<Value> results;
  for (auto [index, lane] : llvm::enumerate(lanes)) {
    Value whole = temporaries.use(pointer);
    if (auto address = whole.getDefiningOp<AddressOfOp>()) {
      whole = address.getPlace();
      address.erase();
    } else {
      whole = DerefOp::create(builder, location, whole);
    }
    Value component =
        AddressOfOp::create(builder, location, SwizzleOp::create(builder, location, whole, lane));
    Value amount = operand ? temporaries.use(operand) : Value();
    if (amount && isa<VecType>(amount.getType()))
      amount = componentOf(builder, amount, index);
    auto part = AtomicOp::create(builder, location, atomic.getKind(), component, amount, true);
    results.push_back(part);
  }
  if (atomic->use_empty())
    temporaries.replaceAnchorByAll(results);
  else
    temporaries.replaceAnchor(ConstructOp::create(builder, location, type, results));
}

void kerf::legalizeComponentAddress(AddressOfOp address) {
  Operation *component = address.getPlace().getDefiningOp();
  if (!isa<SwizzleOp, SubscriptOp>(component) || isa<VecType>(locationType(address)) ||
      !isa<RefType>(component->getOperand(0).getType()) ||
      !isa<VecType>(valueType(component->getOperand(0).getType())))
    return;
  OpBuilder builder(address);
  Location location = address.getLoc();
  Value whole = addressOf(builder, location, component->getOperand(0));
  auto swizzle = dyn_cast<SwizzleOp>(component);
  bool isGeneric = isInSharedText(address);
  Value index;
  if (!swizzle)
    index = component->getOperand(1);
  else if (isGeneric || swizzle.getLanes()[0] != 0)
    index =
        ConstantOp::create(builder, location, intType(builder.getContext()), swizzle.getLanes()[0]);
  if (isGeneric)
    return replaceTree(address, HelperOp::create(builder, location, address.getType(),
                                                 "kerf_component", mlir::ValueRange{whole, index}));
  Value first = CastOp::create(builder, location, address.getType(), CastKind::Reinterpret, whole);
  replaceTree(address,
              index ? BinaryOp::create(builder, location, BinaryKind::Add, first, index) : first);
}
