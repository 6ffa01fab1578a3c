// A buffer keeps the byte layout of its source language, so each struct must too.

#include "Steps.h"
#include "kerf/Dialect/Structs.h"

using namespace kerf;
using namespace kerf::legalize;

/// Aligns the members so that they fall where they did. Returns false if no alignment does that.
static bool align(StructOp record, Program &program) {
  uint64_t end = 0;
  for (FieldOp field : record.getOps<FieldOp>()) {
    // Handles have no layout that both languages share.
    if (isa<TextureType, SamplerType, ForeignType>(innermostType(field.getType())))
      return true;
    Layout layout = layoutOf(field.getType(), record, &program.symbols);
    uint64_t start = record.getIsUnion() ? 0 : end, alignment = layout.alignment;
    while (llvm::alignTo(start, alignment) < field.getOffset() && alignment < record.getAlignment())
      alignment *= 2;
    if (llvm::alignTo(start, alignment) != field.getOffset() || alignment > record.getAlignment())
      return false;
    if (alignment > layout.alignment)
      marks::alignment.set(field, mlir::Builder(field).getI64IntegerAttr(alignment));
    end = std::max(end, field.getOffset() + layout.size);
  }
  return llvm::alignTo(std::max<uint64_t>(end, 1), record.getAlignment()) == record.getSize();
}

void legalize::layOutNaturally(StructOp record, Program &program) {
  uint64_t end = 0;
  for (FieldOp field : record.getOps<FieldOp>()) {
    Layout layout = layoutOf(field.getType(), record, &program.symbols);
    field->removeAttr(marks::alignment);
    field.setOffset(record.getIsUnion() ? 0 : llvm::alignTo(end, layout.alignment));
    record.setAlignment(std::max(record.getAlignment(), layout.alignment));
    end = std::max(end, field.getOffset() + layout.size);
  }
  record.setSize(llvm::alignTo(std::max<uint64_t>(end, 1), record.getAlignment()));
}

static bool isEmptyStruct(Type type, Program &program) {
  type = innermostType(type);
  return isa<StructType>(type) && fieldsOf(type, program.symbols).empty();
}

/// The structs whose bytes can be seen, each with an op that shows them.
static llvm::DenseMap<Type, Operation *> exposedStructs(Program &program) {
  llvm::DenseMap<Type, Operation *> shared;
  auto share = [&](Type type, Operation *cause) {
    for (Type part : typesBehind(type, program.symbols))
      shared.try_emplace(part, cause);
  };
  for (FuncOp kernel : kernelsOf(program.module))
    for (ParamOp param : kernel.getParams())
      share(param.getType(), param);
  for (Operation *op : program.all<Operation *>()) {
    auto variable = dyn_cast<VarOp>(op);
    auto conversion = dyn_cast<CastOp>(op);
    auto member = dyn_cast<MemberOp>(op);
    // The host gives dynamic shared memory its size.
    if (auto array = variable ? dyn_cast<ArrayType>(valueType(variable.getType())) : nullptr;
        array && array.getSize() == 0)
      share(array, op);
    if (FieldOp field = member ? fieldOf(member, &program.symbols) : nullptr;
        field && ownerOf(field).getIsUnion())
      share(ownerOf(field).getType(), op);
    if (conversion &&
        (conversion.getKind() == CastKind::Reinterpret || conversion.getKind() == CastKind::Bits) &&
        !sameShape(conversion.getType(), conversion.getOperand().getType()) &&
        !isEmptyStruct(conversion.getType(), program))
      for (Type type : {conversion.getType(), conversion.getOperand().getType()})
        share(type, op);
  }
  return shared;
}

void legalize::collapseUnions(Program &program) {
  llvm::SetVector<FieldOp> fields;
  for (FuncOp kernel : kernelsOf(program.module))
    for (ParamOp param : kernel.getParams())
      if (holdsPointers(innermostType(param.getType()), program.symbols))
        collectFields(param.getType(), program.symbols, fields);
  llvm::DenseMap<Operation *, FieldOp> firstOf;
  for (FieldOp field : fields) {
    SmallVector<FieldOp> all = fieldsOf(ownerOf(field).getType(), program.symbols);
    if (ownerOf(field).getIsUnion() && field != all.front() &&
        llvm::all_of(all, [&](FieldOp other) { return other.getType() == field.getType(); }))
      firstOf[field] = all.front();
  }
  if (firstOf.empty())
    return;
  program.module.walk([&](MemberOp member) {
    if (FieldOp first = firstOf.lookup(fieldOf(member, &program.symbols)))
      member.setField(first.getName());
  });
  for (auto [field, first] : firstOf) {
    ownerOf(first).setIsUnion(false);
    field->erase();
  }
}

void legalize::keepLayouts(Program &program) {
  llvm::DenseMap<Type, Operation *> exposed = exposedStructs(program);
  llvm::DenseSet<Type> done;
  auto keep = [&](auto &self, Type type) -> void {
    auto named = dyn_cast<StructType>(withoutExtents(type));
    if (!named || !done.insert(named).second)
      return;
    StructOp record = declarationOf(named, program.module, &program.symbols);
    for (FieldOp field : record.getOps<FieldOp>())
      self(self, field.getType());
    if (align(record, program))
      return;
    Operation *cause = exposed.lookup(named);
    if (!cause)
      return layOutNaturally(record, program);
    program.reporter.refuse(record.getLoc(), Diag::Untranslatable,
                            "'" + record.getSymName() + "' cannot have the same layout in " +
                                languageName(targetOf(program.module).language) +
                                "; give each member its natural alignment",
                            {{cause->getLoc(), "its layout matters here"}});
  };
  for (StructOp record : program.module.getOps<StructOp>())
    keep(keep, record.getType());
}
