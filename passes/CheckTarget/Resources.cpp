#include "Resources.h"
#include "kerf/Dialect/Program.h"
#include <set>

using namespace kerf;

std::optional<Slot> kerf::slotOf(ParamOp param) {
  if (param.getIndex() || param.getForeignAttribute())
    return std::nullopt;
  Type element = withoutExtents(param.getType().getElement());
  if (isa<TextureType>(element))
    return Slot::Texture;
  if (isa<SamplerType>(element))
    return Slot::Sampler;
  if (isa<ForeignType>(element) && !param.getReference())
    return std::nullopt;
  auto pointer = dyn_cast<PointerType>(element);
  Space space = pointer && !param.getReference() ? pointer.getSpace() : param.getType().getSpace();
  return space == Space::Threadgroup ? Slot::Threadgroup : Slot::Buffer;
}

int64_t kerf::lowestFreeBuffer(FuncOp kernel) {
  std::set<int64_t> taken;
  for (ParamOp param : kernel.getParams())
    if (param.getBinding() && slotOf(param).value_or(Slot::Buffer) == Slot::Buffer)
      taken.insert(*param.getBinding());
  int64_t index = 0;
  while (taken.contains(index))
    ++index;
  return index;
}

Type kerf::withoutExtents(Type type) {
  auto array = dyn_cast<ArrayType>(type);
  return array ? withoutExtents(array.getElement()) : type;
}

bool kerf::holdsPointers(Type type, const mlir::SymbolTable &symbols) {
  type = withoutExtents(type);
  auto named = dyn_cast<StructType>(type);
  if (!named)
    return isa<PointerType>(type);
  return llvm::any_of(declarationOf(named, nullptr, &symbols).getOps<FieldOp>(),
                      [&](FieldOp field) { return holdsPointers(field.getType(), symbols); });
}
