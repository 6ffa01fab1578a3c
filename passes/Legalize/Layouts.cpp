// A buffer keeps the byte layout of its source language, so each struct must too.

#include "Steps.h"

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
      field->setAttr(marks::alignment, mlir::Builder(field).getI64IntegerAttr(alignment));
    end = std::max(end, field.getOffset() + layout.size);
  }
  return llvm::alignTo(std::max<uint64_t>(end, 1), record.getAlignment()) == record.getSize();
}

void legalize::keepLayouts(Program &program) {
  llvm::DenseSet<Type> shared;
  auto share = [&](auto &self, Type type) -> void {
    auto named = dyn_cast<StructType>(innermostType(type));
    if (named && shared.insert(named).second)
      for (FieldOp field : declarationOf(named, program.module, &program.symbols).getOps<FieldOp>())
        self(self, field.getType());
  };
  for (FuncOp kernel : kernelsOf(program.module))
    for (ParamOp param : kernel.getParams())
      share(share, param.getType());
  for (CastOp cast : program.all<CastOp>())
    if (cast.getKind() == CastKind::Reinterpret || cast.getKind() == CastKind::Bits)
      share(share, cast.getType());

  for (StructOp record : program.module.getOps<StructOp>())
    if (!align(record, program) && shared.contains(record.getType()))
      program.reporter.refuse(record.getLoc(), Diag::Untranslatable,
                              "'" + record.getSymName() + "' cannot have the same layout in " +
                                  languageName(targetOf(program.module).language) +
                                  "; give each member its natural alignment");
}
