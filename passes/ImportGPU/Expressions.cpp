// Builds expressions with the conversions that C needs, and no more than those.

#include "Importer.h"

using namespace kerf;
using namespace kerf::upstream;
using enum BinaryKind;

static bool isNumber(Type type) { return type.isInteger() && !isBool(type); }

/// What `value` converts, if it is a conversion between integers that keeps `width` bits or more.
static Value sourceOf(Value value, unsigned width) {
  auto conversion = value.getDefiningOp<CastOp>();
  bool keeps = conversion && conversion.getKind() == CastKind::Convert &&
               isNumber(conversion.getOperand().getType()) && isNumber(value.getType()) &&
               value.getType().getIntOrFloatBitWidth() >= width;
  return keeps ? conversion.getOperand() : Value();
}

Value Importer::constant(mlir::TypedAttr value) {
  Type type = storedType(value.getType());
  if (auto whole = dyn_cast<mlir::IntegerAttr>(value))
    return number(type, whole.getValue().getSExtValue());
  if (isa<mlir::FloatAttr>(value))
    return create<ConstantOp>(type, value, nullptr, nullptr);
  refuse("kerf imports only constants that are numbers");
  return create<ConstructOp>(type, mlir::ValueRange());
}

Value Importer::index(const Extent &extent) {
  Type type = storedType(builder.getIndexType());
  return extent.build ? as(extent.build(), type) : number(type, extent.constant);
}

Value Importer::as(Value value, Type type) {
  if (value.getType() == type)
    return value;
  Operation *op = value.getDefiningOp();
  if (Value source = isNumber(type) ? sourceOf(value, type.getIntOrFloatBitWidth()) : Value()) {
    op->erase();
    return as(source, type);
  }
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfter(op);
  if (!isa<ConstantOp>(op) || !value.getType().isInteger() || !isNumber(type))
    return convert(builder, loc, value, type);
  Value constant = number(type, constantInteger(value).value_or(0));
  op->erase();
  return constant;
}

static Type integerType(mlir::MLIRContext *context, unsigned width, bool isSigned) {
  return isSigned ? intType(context, width) : uintType(context, width);
}

Value Importer::widened(Value value, bool isSigned) {
  unsigned width = value.getType().getIntOrFloatBitWidth();
  Type wide = integerType(builder.getContext(), std::max(width, 32U), isSigned);
  if (width > 1)
    return as(as(value, integerType(builder.getContext(), width, isSigned)), wide);
  // As a signed number, one bit is 0 or -1.
  return isSigned ? create<UnaryOp>(wide, UnaryKind::Minus, as(value, wide)) : as(value, wide);
}

Value Importer::narrowed(Value value, Type type) {
  Type wide = value.getType();
  if (!isBool(type))
    return as(value, integerType(builder.getContext(), storedType(type).getIntOrFloatBitWidth(),
                                 wide.isSignedInteger()));
  Value low = binary(And, value, number(wide, 1));
  return binary(Ne, low, number(wide, 0));
}

Value Importer::unsuffixed(Value value) {
  Type type = value.getType();
  if (!type.isSignedInteger(64) || !value.getDefiningOp<ConstantOp>() ||
      !llvm::isInt<32>(constantInteger(value).value_or(0)))
    return value;
  Value small = as(value, intType(builder.getContext()));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfterValue(small);
  return convertImplicitly(builder, loc, small, type);
}

Value Importer::binary(BinaryKind kind, Value lhs, Value rhs) {
  // One operand must keep the type of the operation, and for a shift that is the left one.
  if (!lhs.getDefiningOp<ConstantOp>() || kind == Shl || kind == Shr)
    rhs = unsuffixed(rhs);
  else if (!rhs.getDefiningOp<ConstantOp>())
    lhs = unsuffixed(lhs);
  return create<BinaryOp>(kind, lhs, rhs);
}

Value Importer::negation(Value condition) {
  return create<UnaryOp>(condition.getType(), UnaryKind::Not, condition);
}

Value Importer::either(Value lhs, llvm::function_ref<Value()> rhs) {
  return buildLogical(builder, loc, true, lhs, rhs);
}

Value Importer::both(Value lhs, llvm::function_ref<Value()> rhs) {
  return buildLogical(builder, loc, false, lhs, rhs);
}

Value Importer::builtin(StringRef name, Type type, mlir::ValueRange arguments) {
  return create<BuiltinOp>(type, name, arguments);
}

/// `value` without the conversions that leave the bits of a `type` alone.
static Value skipWidening(Value value, Type type) {
  while (Value source = isNumber(type) ? sourceOf(value, type.getIntOrFloatBitWidth()) : Value())
    value = source;
  return value;
}

/// If `combined` is `place OP x`, or the same with its operands exchanged, the number of `x`.
static std::optional<unsigned> otherOperand(BinaryOp combined, Value place, Type type) {
  BinaryKind kind = combined.getKind();
  bool commutes = llvm::is_contained({Add, Mul, And, Or, Xor}, kind);
  if (!commutes && kind != Sub && (kind != Div || isNumber(type)))
    return std::nullopt;
  // Arithmetic that was done in fewer bits than the place has is not an update of it.
  if (!type.isIntOrFloat() || isBool(type) ||
      combined.getType().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return std::nullopt;
  for (unsigned side = 0; side < (commutes ? 2 : 1); ++side)
    if (auto old = skipWidening(combined->getOperand(side), type).getDefiningOp<LoadOp>();
        old && sameTree(old.getPlace(), place))
      return 1 - side;
  return std::nullopt;
}

void Importer::store(Value place, Value value) {
  Type type = valueType(place.getType());
  value = as(value, type);
  auto combined = skipWidening(value, type).getDefiningOp<BinaryOp>();
  std::optional<unsigned> other = combined ? otherOperand(combined, place, type) : std::nullopt;
  if (!other) {
    create<AssignOp>(type, place, unsuffixed(value));
    return;
  }
  create<UpdateOp>(type, combined.getKind(), place,
                   cloneTree(builder, combined->getOperand(*other)));
  eraseTree(value.getDefiningOp());
}
