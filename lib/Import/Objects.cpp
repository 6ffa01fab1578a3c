// Making objects: initializer lists, constructors, lambdas and `new`.

#include "Importer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace kerf;
using clang::Expr;

/// Each element of an array of objects is constructed by an op of its own, up to this many.
static constexpr uint64_t maxConstructedElements = 256;

bool kerf::isCopy(const Expr *expr) {
  const auto *made = dyn_cast<clang::CXXConstructExpr>(expr);
  return made && made->getConstructor()->isCopyOrMoveConstructor() &&
         (made->getConstructor()->isTrivial() || made->isElidable());
}

Value BodyImporter::zero(Type type) {
  if (type.isIntOrFloat())
    return create<ConstantOp>(type, 0);
  if (isa<PointerType>(type))
    return create<NullOp>(type);
  return create<ConstructOp>(type, mlir::ValueRange());
}

Value BodyImporter::initializerList(const clang::InitListExpr *expr) {
  Type type = importer.type(expr->getType());
  if (expr->isTransparent() || expr->isStringLiteralInit())
    return expression(expr->getInit(0));
  SmallVector<const Expr *> inits(expr->inits());
  const Expr *filler = expr->getArrayFiller();
  bool restIsZero = !filler || fillsWithZero(filler);
  while (restIsZero && !inits.empty() && fillsWithZero(inits.back()))
    inits.pop_back();
  if (isa<VecType>(type)) {
    // In CUDA a vector is an aggregate, so `{1}` does not fill it.
    SmallVector<Value> components;
    for (const Expr *init : expr->inits())
      components.push_back(bind(init, scalarType(type)));
    return create<ConstructOp>(type, components);
  }
  if (inits.empty() && restIsZero)
    return zero(type);

  SmallVector<Value> elements;
  if (auto array = dyn_cast<ArrayType>(type)) {
    if (!restIsZero) {
      if (array.getSize() > maxConstructedElements)
        return opaque("a long array of constructed objects", expr, type);
      inits.resize(array.getSize(), filler);
    }
    for (const Expr *init : inits)
      elements.push_back(bind(init, array.getElement()));
    return create<ConstructOp>(type, elements);
  }

  const clang::CXXRecordDecl *record = expr->getType()->getAsCXXRecordDecl();
  if (!record || !isa<StructType>(type) ||
      (record->isUnion() && expr->getInitializedFieldInUnion()->getFieldIndex() != 0) ||
      llvm::any_of(record->fields(), [](const clang::FieldDecl *f) { return f->isBitField(); }))
    return opaque("this initializer", expr, type);
  for (auto [base, init] : llvm::zip(record->bases(), inits))
    if (base.getType()->getAsCXXRecordDecl()->isEmpty() && init->HasSideEffects(ast))
      return opaque("an empty base class whose initializer has side effects", expr, type);
  ArrayRef<const Expr *> rest = inits;
  for (const clang::CXXBaseSpecifier &base : record->bases()) {
    if (rest.empty())
      break;
    const Expr *init = rest.consume_front();
    if (FieldOp field = importer.baseField(record, base.getType()->getAsCXXRecordDecl()))
      elements.push_back(bind(init, field.getType()));
  }
  bool isRepeatable = !expr->HasSideEffects(ast);
  llvm::SaveAndRestore known(earlierMembers);
  for (auto [decl, init] : llvm::zip(record->fields(), rest)) {
    // In a member's default, `this` is the object that is being made, which has no name yet.
    llvm::SaveAndRestore outer(self, isa<clang::CXXDefaultInitExpr>(init) ? Value() : self);
    elements.push_back(stored(decl, init));
    if (isRepeatable && !decl->getType()->isReferenceType())
      earlierMembers[decl] = {init, self};
  }
  return create<ConstructOp>(type, elements);
}

Value BodyImporter::earlierMember(const Expr *expr) {
  const auto *access = dyn_cast<clang::MemberExpr>(expr->IgnoreParens());
  if (self || !access || !isa<clang::CXXThisExpr>(access->getBase()->IgnoreParenImpCasts()))
    return {};
  auto [init, object] = earlierMembers.lookup(access->getMemberDecl());
  llvm::SaveAndRestore outer(self, object);
  return init ? bind(init, importer.type(access->getType())) : Value();
}

bool BodyImporter::fillsWithZero(const Expr *filler) {
  if (const auto *list = dyn_cast<clang::InitListExpr>(filler))
    return llvm::all_of(list->inits(), [&](const Expr *init) { return fillsWithZero(init); }) &&
           (!list->hasArrayFiller() || fillsWithZero(list->getArrayFiller()));
  if (const auto *made = dyn_cast<clang::CXXConstructExpr>(filler))
    return made->getNumArgs() == 0 &&
           (made->getConstructor()->isTrivial() || importer.isBuiltinClass(made->getType()));
  return isa<clang::ImplicitValueInitExpr>(filler);
}

Value BodyImporter::stored(const clang::FieldDecl *field, const Expr *init) {
  if (!field->getType()->isReferenceType())
    return bind(init, importer.type(field->getType()));
  auto address = create<AddressOfOp>(place(init));
  mark(address, marks::implicit);
  return address;
}

Value BodyImporter::builtinConstruction(Type type, ArrayRef<const Expr *> arguments,
                                        bool implicit) {
  if (isa<SamplerType>(type)) {
    SmallVector<std::string> settings;
    for (const Expr *argument : arguments) {
      const auto *named = dyn_cast<clang::DeclRefExpr>(argument->IgnoreUnlessSpelledInSource());
      const auto *setting = named ? dyn_cast<clang::EnumConstantDecl>(named->getDecl()) : nullptr;
      if (!setting)
        return opaque("this sampler setting", argument, type);
      settings.push_back(
          (cast<clang::EnumDecl>(setting->getDeclContext())->getName() + "::" + setting->getName())
              .str());
    }
    return create<ConstructOp>(type, mlir::ValueRange(),
                               builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(settings)));
  }
  if (arguments.empty())
    return zero(type);

  SmallVector<Value> parts =
      llvm::map_to_vector(arguments, [&](const Expr *e) { return value(e); });
  Type from = parts.front().getType();
  bool whole = parts.size() == 1 && (from.getTypeID() == type.getTypeID() || type.isIntOrFloat());
  if (whole && from == type && implicit)
    return parts.front();
  auto isNumeric = [](Value part) { return scalarType(part.getType()).isIntOrFloat(); };
  if (!scalarType(type).isIntOrFloat() || !llvm::all_of(parts, isNumeric))
    return opaque("this constructor", parts, type);
  if (!whole)
    for (Value &part : parts) {
      auto vector = dyn_cast<VecType>(part.getType());
      part = coerce(
          part, vector ? VecType::get(type.getContext(), scalarType(type), vector.getSize(), false)
                       : scalarType(type));
    }
  // The components that a vector among the parts leaves open are zero.
  if (auto made = dyn_cast<VecType>(type); made && parts.size() > 1) {
    unsigned given = 0;
    for (Value part : parts)
      given += isa<VecType>(part.getType()) ? cast<VecType>(part.getType()).getSize() : 1;
    if (given > parts.size())
      for (; given < made.getSize(); ++given)
        parts.push_back(zero(made.getElement()));
  }
  Value result = whole ? create<CastOp>(type, CastKind::Convert, parts.front()).getResult()
                       : create<ConstructOp>(type, parts).getResult();
  if (implicit && parts.size() == 1)
    mark(result.getDefiningOp(), marks::implicit);
  return result;
}

Value BodyImporter::construction(const clang::CXXConstructExpr *expr) {
  Type type = importer.type(expr->getType());
  const clang::CXXConstructorDecl *constructor = expr->getConstructor();
  ArrayRef<const Expr *> arguments(expr->getArgs(), expr->getNumArgs());
  bool implicit = expr->getParenOrBraceRange().isInvalid();
  if (isCopy(expr))
    return coerce(value(arguments.front()), type);
  if (constructor->isTrivial() || (arguments.empty() && fillsWithZero(expr)))
    return isa<SamplerType>(type) ? builtinConstruction(type, {}, false) : zero(type);

  Value result;
  if (isa<ArrayType>(type) && expr->getType()->isConstantArrayType()) {
    uint64_t count = ast.getConstantArrayElementCount(ast.getAsConstantArrayType(expr->getType()));
    if (count > maxConstructedElements || !isa<StructType>(withoutExtents(type)))
      return opaque("a long array of constructed objects", expr, type);
    auto construct = [&](auto &self, Type part) -> Value {
      auto array = dyn_cast<ArrayType>(part);
      if (!array)
        return callDefinition(constructor, {}, arguments, part);
      SmallVector<Value> elements;
      for (uint64_t index = 0; index < array.getSize(); ++index)
        elements.push_back(self(self, array.getElement()));
      return create<ConstructOp>(part, elements);
    };
    result = construct(construct, type);
  } else if (importer.isBuiltinClass(expr->getType())) {
    result = builtinConstruction(type, arguments, implicit);
  } else {
    result = callDefinition(constructor, {}, arguments, type);
  }
  // In `float2 v(1, 2);` the text of the construction includes the variable's name, and is no
  // expression.
  Operation *op = result.getDefiningOp();
  if (!originOf(op->getLoc()) && !isa<clang::CXXTemporaryObjectExpr>(expr) &&
      (!implicit || arguments.empty() || expr->getBeginLoc() != arguments.front()->getBeginLoc()))
    op->setLoc(text.locate(expr->getLocation()));
  return result;
}

/// The index by which the copy of an array reads its source.
static const Expr *indexIn(const clang::ArrayInitLoopExpr *copy) {
  SmallVector<const clang::Stmt *> pending{copy->getSubExpr()};
  for (;;) {
    const clang::Stmt *next = pending.pop_back_val();
    const auto *element = dyn_cast<clang::ArraySubscriptExpr>(next);
    if (element && element->getBase()->IgnoreImpCasts() == copy->getCommonExpr())
      return element->getIdx();
    if (const auto *inner = dyn_cast<clang::ArrayInitLoopExpr>(next))
      pending.push_back(inner->getCommonExpr()->getSourceExpr());
    else
      llvm::append_range(pending, next->children());
  }
}

Value BodyImporter::arrayCopy(const clang::ArrayInitLoopExpr *expr) {
  auto array = cast<ArrayType>(importer.type(expr->getType()));
  const Expr *source = expr->getCommonExpr()->getSourceExpr();
  bool repeats = !source->HasSideEffects(ast) &&
                 ast.getArrayInitLoopExprElementCount(expr) <= maxConstructedElements;
  // No variable or member takes an array as its initial value, so a translation lists the elements.
  if (expr->getType().isTriviallyCopyConstructibleType(ast) &&
      !(repeats && isTranslation(importer.module)))
    return value(source);
  if (!repeats)
    return opaque("this copy of an array of objects", source, array);
  SmallVector<Value> elements;
  for (uint64_t index = 0; index < array.getSize(); ++index) {
    copiedElements[indexIn(expr)] = static_cast<int64_t>(index);
    elements.push_back(bind(expr->getSubExpr(), array.getElement()));
  }
  // The elements have no text of their own that could be edited.
  for (Value element : elements)
    walkTree(element.getDefiningOp(), [&](Operation *op) { op->setLoc(here); });
  return create<ConstructOp>(array, elements);
}

Value BodyImporter::lambda(const clang::LambdaExpr *expr) {
  SmallVector<Value> captured;
  for (auto [field, init] : llvm::zip(expr->getLambdaClass()->fields(), expr->capture_inits())) {
    if (!init)
      return opaque("this capture", expr, typeOf(expr));
    captured.push_back(stored(field, init));
    // A capture has no text of its own that could be edited.
    walkTree(captured.back().getDefiningOp(), [&](Operation *op) { op->setLoc(here); });
  }
  auto closure = create<ConstructOp>(importer.type(expr->getType()), captured);
  mark(closure, marks::captured);
  if (expr->explicit_captures().empty())
    mark(closure, marks::defaultCapture);
  return closure;
}

Value BodyImporter::allocation(const clang::CXXNewExpr *expr) {
  Type pointer = importer.type(expr->getType());
  const auto *made = dyn_cast_or_null<clang::CXXConstructExpr>(expr->getInitializer());
  bool uninitialized = !expr->hasInitializer() ||
                       (made && made->getNumArgs() == 0 && made->getConstructor()->isTrivial() &&
                        !made->requiresZeroInitialization());
  const clang::FunctionDecl *allocator = expr->getOperatorNew();
  if (allocator && allocator->isReservedGlobalPlacementOperator() && !expr->isArray() &&
      !expr->getPlacementArg(0)->HasSideEffects(ast)) {
    auto address = [&] {
      return create<CastOp>(pointer, CastKind::Reinterpret, value(expr->getPlacementArg(0)));
    };
    if (uninitialized)
      return address();
    Value initial = bind(expr->getInitializer(), importer.type(expr->getAllocatedType()));
    Value built = create<AssignOp>(create<DerefOp>(address()), initial), again = address();
    // The placement is written once, and so can be edited only once.
    walkTree(again.getDefiningOp(), [&](Operation *op) { op->setLoc(here); });
    return create<BinaryOp>(BinaryKind::Comma, built, again);
  }
  if (!uninitialized || expr->getNumPlacementArgs() > 0)
    return opaque("'new' with an initializer or a placement", expr, pointer);
  Type size = uintType(builder.getContext(), 64);
  Value bytes =
      create<ConstantOp>(size, ast.getTypeSizeInChars(expr->getAllocatedType()).getQuantity());
  if (std::optional<const Expr *> count = expr->getArraySize())
    bytes = create<BinaryOp>(BinaryKind::Mul, bytes, bind(*count, size));
  Value memory = create<BuiltinOp>(importer.type(ast.VoidPtrTy), "malloc", bytes);
  return create<CastOp>(pointer, CastKind::Reinterpret, memory);
}
