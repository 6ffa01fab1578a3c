#include "TextureCall.h"
#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"

using namespace kerf;

std::optional<TextureCall> TextureCall::of(BuiltinOp op) {
  if (op.getBuiltin().effect != BuiltinEffect::UsesTextureObject)
    return std::nullopt;
  StringRef name = op.getName();
  TextureCall call{.op = op, .texel = op.getType()};
  call.isSurface = name.starts_with("surf");
  call.isLayered = name.contains("Layered");
  call.axes = name[name.find('D') - 1] - '0';
  call.shape = name.ends_with("fetch")
                   ? "texture_buffer"
                   : "texture" + std::to_string(call.axes) + (call.isLayered ? "d_array" : "d");
  if (name.ends_with("write"))
    call.access = TextureAccess::Write;
  else if (call.isSurface || name.ends_with("fetch"))
    call.access = TextureAccess::Read;
  if (isVoid(op.getType())) {
    call.objectPosition = 1;
    call.texel = innermostType(op.getArguments().front().getType());
  }
  return call;
}

bool TextureCall::hasPlainBoundary() {
  constexpr int64_t clampMode = 1;
  size_t position = objectPosition + 1 + axes + isLayered;
  return position >= op.getArguments().size() ||
         constantInteger(op.getArguments()[position]).value_or(clampMode) != clampMode;
}

Type kerf::channelOf(Type texel) {
  Type scalar = scalarType(texel);
  if (isa<mlir::FloatType>(scalar))
    return mlir::Float32Type::get(texel.getContext());
  return scalar.isUnsignedInteger() ? uintType(texel.getContext()) : intType(texel.getContext());
}

static unsigned lanesOf(Type type) {
  auto vector = dyn_cast<VecType>(type);
  return vector ? vector.getSize() : 1;
}

static Type withLanes(Type scalar, unsigned count) {
  return count == 1 ? scalar : VecType::get(scalar.getContext(), scalar, count, false);
}

/// The four channels that Metal writes.
static Value widen(OpBuilder &builder, Location location, Value value) {
  Type channel = channelOf(value.getType());
  unsigned count = lanesOf(value.getType());
  SmallVector<Value> parts{convert(builder, location, value, withLanes(channel, count))};
  if (count == 4)
    return parts.front();
  for (; count < 4; ++count)
    parts.push_back(ConstantOp::create(builder, location, channel, 0));
  return ConstructOp::create(builder, location, withLanes(channel, 4), parts);
}

void TextureCall::lower(Value sampler) {
  OpBuilder builder(op);
  Location location = op.getLoc();
  Type index = uintType(op.getContext());
  Type coordinate = access == TextureAccess::Sample ? builder.getF32Type() : index;
  auto given = llvm::to_vector(op.getArguments().drop_front(objectPosition + 1));
  if (isSurface) {
    // A surface's first coordinate counts bytes.
    auto size = static_cast<int64_t>(layoutOf(texel, op).size);
    if (size > 1)
      given[0] = BinaryOp::create(builder, location, BinaryKind::Div, given[0],
                                  ConstantOp::create(builder, location, given[0].getType(), size));
  }
  SmallVector<Value> position;
  for (Value part : ArrayRef(given).take_front(axes))
    position.push_back(convert(builder, location, part, coordinate));

  SmallVector<Value> arguments{object()};
  if (access == TextureAccess::Write)
    arguments.push_back(widen(builder, location, op.getArguments().front()));
  if (access == TextureAccess::Sample)
    arguments.push_back(loadIfPlace(builder, location, sampler));
  arguments.push_back(
      axes == 1 ? position.front()
                : ConstructOp::create(builder, location, withLanes(coordinate, axes), position));
  if (isLayered)
    arguments.push_back(convert(builder, location, given[axes], index));

  Value result;
  if (access == TextureAccess::Write) {
    result = BuiltinOp::create(builder, location, op.getType(), "texture_write", arguments);
  } else {
    result = BuiltinOp::create(builder, location, withLanes(channelOf(texel), 4),
                               access == TextureAccess::Sample ? "texture_sample" : "texture_read",
                               arguments);
    if (lanesOf(texel) < 4)
      result = SwizzleOp::create(builder, location, result,
                                 llvm::to_vector(llvm::seq(static_cast<int32_t>(lanesOf(texel)))));
    result = convert(builder, location, result, texel);
    if (objectPosition > 0)
      result = AssignOp::create(
          builder, location, DerefOp::create(builder, location, op.getArguments().front()), result);
  }
  result.getDefiningOp()->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  replaceTree(op, result);
}
