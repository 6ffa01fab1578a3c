// The builders, accessors and verifiers that TableGen does not generate.

#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Trees.h"

using namespace kerf;
using llvm::LogicalResult;
using mlir::OperationState;
using mlir::success;

LogicalResult kerf::verifyTreeNode(Operation *op) {
  if (op->use_empty())
    return success();
  if (!op->hasOneUse())
    return op->emitOpError("is an expression, so its result can be used only once");
  if (op->user_begin()->getBlock() != op->getBlock())
    return op->emitOpError("is an expression, so its result must be used in its own block");
  return success();
}

StructType StructOp::getType() {
  return StructType::get(getContext(), mlir::FlatSymbolRefAttr::get(getSymNameAttr()));
}

FieldOp StructOp::field(StringRef name) {
  for (FieldOp candidate : getOps<FieldOp>())
    if (candidate.getName() == name)
      return candidate;
  return {};
}

void FuncOp::build(OpBuilder &builder, OperationState &state, StringRef symbol,
                   StringRef sourceName, Type result) {
  auto &properties = state.getOrAddProperties<Properties>();
  properties.sym_name = builder.getStringAttr(symbol);
  properties.source_name = builder.getStringAttr(sourceName);
  properties.result_type = mlir::TypeAttr::get(result);
  state.addRegion()->emplaceBlock();
}

Block::iterator FuncOp::getFirstStatement() {
  return llvm::find_if_not(*getBody(), [](Operation &op) { return isa<ParamOp>(op); });
}

SmallVector<ParamOp, 8> FuncOp::getParams() {
  SmallVector<ParamOp, 8> params;
  for (Operation &op : llvm::make_range(getBody()->begin(), getFirstStatement()))
    params.push_back(cast<ParamOp>(op));
  return params;
}

void FuncOp::raiseVerdict(Verdict verdict) {
  setVerdict(std::max(verdict, getVerdict().value_or(Verdict::Clean)));
}

LogicalResult FuncOp::verifyRegions() {
  for (Operation &op : llvm::make_range(getFirstStatement(), getBody()->end()))
    if (isa<ParamOp>(op))
      return op.emitOpError("must come before the function's statements");
  return success();
}

void ParamOp::getAsmResultNames(mlir::OpAsmSetValueNameFn name) { name(getPlace(), getName()); }
void VarOp::getAsmResultNames(mlir::OpAsmSetValueNameFn name) { name(getPlace(), getName()); }

static LogicalResult verifyShape(Operation *op, Type given, Type expected) {
  if (sameShape(given, expected))
    return success();
  return op->emitOpError("is given ") << given << " where it needs " << expected;
}

LogicalResult VarOp::verify() {
  if (!getInit())
    return success();
  return verifyShape(*this, valueType(getInit().getType()), getType().getElement());
}

LogicalResult AssignOp::verify() { return verifyShape(*this, getValue().getType(), getType()); }

LogicalResult BreakOp::verify() {
  if ((*this)->getParentOfType<LoopOp>() || (*this)->getParentOfType<SwitchOp>())
    return success();
  return emitOpError("must be in a loop or a switch");
}

LogicalResult ContinueOp::verify() {
  return (*this)->getParentOfType<LoopOp>() ? success() : emitOpError("must be in a loop");
}

LogicalResult ReturnOp::verify() {
  auto function = (*this)->getParentOfType<FuncOp>();
  if (!function)
    return emitOpError("must be in a function");
  Type given = getValue() ? getValue().getType() : mlir::NoneType::get(getContext());
  return verifyShape(*this, given, function.getResultType());
}

void ConstantOp::build(OpBuilder &builder, OperationState &state, Type type, int64_t value) {
  mlir::TypedAttr number;
  if (auto integer = dyn_cast<mlir::IntegerType>(type))
    number = builder.getIntegerAttr(type, llvm::APInt(64, value).trunc(integer.getWidth()));
  else
    number = builder.getFloatAttr(type, static_cast<double>(value));
  build(builder, state, type, number, nullptr, nullptr);
}

/// The type of a part of `base`, which is a place if `base` is one.
static Type partOf(Type base, Type part) {
  auto place = dyn_cast<RefType>(base);
  return place && part ? place.with(part) : part;
}

static Type subscriptType(Type base) {
  if (auto pointer = dyn_cast<PointerType>(base))
    return pointer.getPlace();
  return partOf(base, elementType(valueType(base)));
}

void SubscriptOp::build(OpBuilder &builder, OperationState &state, Value base, Value index) {
  build(builder, state, subscriptType(base.getType()), base, index);
}

LogicalResult SubscriptOp::verify() {
  Type expected = subscriptType(getBase().getType());
  if (!expected)
    return emitOpError("cannot index ") << getBase().getType();
  return verifyShape(*this, getType(), expected);
}

void MemberOp::build(OpBuilder &builder, OperationState &state, Value base, FieldOp field) {
  build(builder, state, partOf(base.getType(), field.getType()), base, field.getName());
}

void SwizzleOp::build(OpBuilder &builder, OperationState &state, Value base,
                      ArrayRef<int32_t> lanes) {
  Type part = scalarType(valueType(base.getType()));
  if (lanes.size() > 1)
    part = VecType::get(builder.getContext(), part, lanes.size(), false);
  build(builder, state, partOf(base.getType(), part), base, lanes, false);
}

void BinaryOp::build(OpBuilder &builder, OperationState &state, BinaryKind kind, Value lhs,
                     Value rhs) {
  Type result = isComparison(kind)          ? builder.getI1Type()
                : kind == BinaryKind::Comma ? rhs.getType()
                                            : lhs.getType();
  build(builder, state, result, kind, lhs, rhs);
}

LogicalResult CallOp::verifySymbolUses(mlir::SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<FuncOp>(*this, getCalleeAttr());
  if (!callee)
    return emitOpError("calls ") << getCalleeAttr() << ", which is not a function";
  SmallVector<ParamOp> params = callee.getParams();
  if (params.size() != getArguments().size())
    return emitOpError("needs ") << params.size() << " arguments";
  for (auto [param, argument] : llvm::zip(params, getArguments())) {
    Type expected = param.getReference() ? param.getType() : param.getType().getElement();
    if (failed(verifyShape(*this, argument.getType(), expected)))
      return mlir::failure();
  }
  return verifyShape(*this, getType(), callee.getResultType());
}

const Builtin &BuiltinOp::getBuiltin() { return *findBuiltin(getName()); }

LogicalResult BuiltinOp::verify() {
  return findBuiltin(getName()) ? success() : emitOpError("names no row of the builtin table");
}

void IndexOp::build(OpBuilder &builder, OperationState &state, IndexKind kind,
                    std::optional<int> axis) {
  Type type = uintType(builder.getContext());
  if (hasAxes(kind) && !axis)
    type = VecType::get(builder.getContext(), type, 3, false);
  build(builder, state, type, kind, axis ? builder.getI32IntegerAttr(*axis) : nullptr);
}

void AtomicOp::build(OpBuilder &builder, OperationState &state, AtomicKind kind, Value pointer,
                     Value value, bool promoted) {
  Type result = cast<PointerType>(pointer.getType()).getElement();
  if (isa<AtomicType>(result))
    result = scalarType(result);
  build(builder, state, kind == AtomicKind::Store ? builder.getNoneType() : result, kind, pointer,
        value, promoted);
}

LogicalResult AtomicOp::verify() {
  if ((getKind() == AtomicKind::Load) == static_cast<bool>(getValue()))
    return emitOpError("takes a value unless it is a load");
  return success();
}
