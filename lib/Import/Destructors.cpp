// The destructors of local variables. A translation has plain structs, so it calls them by name.
// Within a language the compiler calls them, and such calls must not be moved or printed.

#include "Importer.h"

using namespace kerf;

bool kerf::hasWorkingDestructor(clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->hasTrivialDestructor())
    return false;
  const clang::CXXDestructorDecl *destructor = record->getDestructor();
  if (destructor && destructor->isUserProvided() && !destructor->hasTrivialBody())
    return true;
  auto works = [](const auto &part) { return hasWorkingDestructor(part.getType()); };
  return llvm::any_of(record->bases(), works) ||
         llvm::any_of(llvm::make_pointee_range(record->fields()), works);
}

void BodyImporter::destroyLater(VarOp variable, clang::QualType type) {
  if (isTranslation(importer.module))
    destructible.emplace_back(variable, type);
  else
    opaque("a destructor", variable.getPlace(), builder.getNoneType());
}

void BodyImporter::destroy(llvm::function_ref<Value()> object, clang::QualType type) {
  if (!hasWorkingDestructor(type))
    return;
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || record->isUnion()) {
    opaque("the destructors of an array or union", object(), builder.getNoneType());
    return;
  }
  if (const clang::CXXDestructorDecl *destructor = record->getDestructor();
      destructor->isUserProvided())
    callDefinition(destructor, object(), {}, builder.getNoneType());
  auto members = llvm::to_vector(record->fields());
  for (const clang::FieldDecl *member : llvm::reverse(members))
    destroy([&] { return fieldOf(object(), member); }, member->getType());
  for (const clang::CXXBaseSpecifier &base : llvm::reverse(record->bases())) {
    FieldOp field = importer.baseField(record, base.getType()->getAsCXXRecordDecl());
    destroy(
        [&]() -> Value {
          if (field)
            return create<MemberOp>(object(), field);
          return create<CastOp>(importer.placeType(base.getType()), CastKind::Reinterpret,
                                object());
        },
        base.getType());
  }
}

void BodyImporter::endScope(Block *block) {
  bool reached = block->empty() || !isa<BreakOp, ContinueOp, ReturnOp>(block->back());
  while (!destructible.empty() && destructible.back().first->getBlock() == block) {
    auto [variable, type] = destructible.pop_back_val();
    if (reached)
      destroy([place = variable.getPlace()] { return place; }, type);
  }
}

Operation *BodyImporter::leaveScopes(Operation *jump) {
  Operation *target = jumpTarget(jump);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(jump);
  Value result = jump->getNumOperands() ? jump->getOperand(0) : Value();
  for (auto [variable, type] : llvm::reverse(destructible)) {
    if (!target->isAncestor(variable))
      break;
    // The result is computed first. Whether a returned variable is copied is the compiler's choice.
    if (Value computed = std::exchange(result, Value())) {
      if (hasWorkingDestructor(definition->getReturnType()) || isa<RefType>(computed.getType()) ||
          isVoid(computed.getType())) {
        opaque("this return past a destructor", mlir::ValueRange(), builder.getNoneType());
        break;
      }
      Value kept = create<VarOp>(variable.getType().with(computed.getType()),
                                 freshName(function, "result"), computed);
      jump->setOperand(0, create<LoadOp>(kept));
    }
    destroy([place = variable.getPlace()] { return place; }, type);
  }
  return jump;
}
