// Expressions as values and as places, and the operators.

#include "Importer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace kerf;
using clang::BinaryOperatorKind;
using clang::Expr;

/// Later stages recurse over expression trees, so their depth is bounded here.
static constexpr unsigned maxExpressionDepth = 10000;
/// Verifying and indenting take time that grows with the square of the depth of regions, or faster.
static constexpr unsigned maxNesting = 1000;

const Expr *kerf::unwrap(const Expr *expr) {
  if (const auto *full = dyn_cast<clang::FullExpr>(expr))
    return full->getSubExpr();
  if (const auto *temporary = dyn_cast<clang::MaterializeTemporaryExpr>(expr))
    return temporary->getSubExpr();
  if (const auto *bound = dyn_cast<clang::CXXBindTemporaryExpr>(expr))
    return hasWorkingDestructor(expr->getType()) ? nullptr : bound->getSubExpr();
  if (const auto *named = dyn_cast<clang::OpaqueValueExpr>(expr))
    return named->getSourceExpr();
  if (const auto *property = dyn_cast<clang::PseudoObjectExpr>(expr))
    return property->getSyntacticForm();
  if (const auto *rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(expr))
    return rewritten->getSemanticForm();
  return nullptr;
}

static Precedence precedenceOf(const Expr *expr) {
  if (const Expr *inner = unwrap(expr))
    return precedenceOf(inner);
  if (const auto *conversion = dyn_cast<clang::ImplicitCastExpr>(expr))
    return precedenceOf(conversion->getSubExpr());
  if (const auto *made = dyn_cast<clang::CXXConstructExpr>(expr);
      made && made->getNumArgs() > 0 && made->getParenOrBraceRange().isInvalid())
    return precedenceOf(made->getArg(0));
  if (const auto *called = dyn_cast<clang::CXXMemberCallExpr>(expr);
      called && isa_and_nonnull<clang::CXXConversionDecl>(called->getMethodDecl()))
    return precedenceOf(called->getImplicitObjectArgument());
  std::optional<BinaryOperatorKind> kind;
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(expr))
    kind = binary->getOpcode();
  if (const auto *called = dyn_cast<clang::CXXOperatorCallExpr>(expr)) {
    if (called->isInfixBinaryOp())
      kind = clang::BinaryOperator::getOverloadedOpcode(called->getOperator());
    else if (called->getOperator() != clang::OO_Subscript &&
             called->getOperator() != clang::OO_Call)
      return Precedence::Prefix;
  }
  if (kind)
    return clang::BinaryOperator::isAssignmentOp(*kind) || !binaryKind(*kind)
               ? Precedence::Assignment
               : kerf::precedenceOf(*binaryKind(*kind));
  if (isa<clang::AbstractConditionalOperator>(expr))
    return Precedence::Assignment;
  return isa<clang::UnaryOperator, clang::CStyleCastExpr, clang::UnaryExprOrTypeTraitExpr,
             clang::CXXNewExpr, clang::CXXDeleteExpr>(expr)
             ? Precedence::Prefix
             : Precedence::Postfix;
}

std::optional<BinaryKind> kerf::binaryKind(BinaryOperatorKind kind) {
  if (clang::BinaryOperator::isCompoundAssignmentOp(kind))
    kind = clang::BinaryOperator::getOpForCompoundAssignment(kind);
  StringRef spelling = clang::BinaryOperator::getOpcodeStr(kind);
  for (unsigned index = 0; index <= getMaxEnumValForBinaryKind(); ++index)
    if (spellingOf(static_cast<BinaryKind>(index)) == spelling)
      return static_cast<BinaryKind>(index);
  return std::nullopt;
}

Type BodyImporter::typeOf(const Expr *expr) {
  return expr->isLValue() ? importer.placeType(expr->getType()) : importer.type(expr->getType());
}

static bool holdsAddress(clang::QualType type) {
  const clang::RecordDecl *record = type->getAsRecordDecl();
  return type->isPointerType() || type->isReferenceType() ||
         (record && llvm::any_of(record->fields(), [](const clang::FieldDecl *member) {
            return holdsAddress(member->getType());
          }));
}

Value BodyImporter::expression(const Expr *expr) {
  llvm::SaveAndRestore keeps(
      mayKeepAddress, mayKeepAddress && (expr->isGLValue() || holdsAddress(expr->getType())));
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > maxExpressionDepth) {
    importer.reporter.refuse(function ? function.getLoc() : here, Diag::InputLimit,
                             "an expression is nested more than " + Twine(maxExpressionDepth) +
                                 " levels deep");
    return opaque("a deep expression", mlir::ValueRange(), typeOf(expr));
  }
  if (const Expr *inner = unwrap(expr))
    return expression(inner);

  // The text of a default stands elsewhere, and serves other uses too.
  const auto *defaultArgument = dyn_cast<clang::CXXDefaultArgExpr>(expr);
  const auto *defaultMember = dyn_cast<clang::CXXDefaultInitExpr>(expr);
  if (defaultArgument || defaultMember) {
    Value result =
        expression(defaultArgument ? defaultArgument->getExpr() : defaultMember->getExpr());
    if (!isVariable(result))
      walkTree(result.getDefiningOp(), [&](Operation *op) { op->setLoc(here); });
    return result;
  }

  clang::SourceLocation focus = expr->getExprLoc();
  llvm::SaveAndRestore position(here, focus.isValid() ? text.position(focus) : here);
  Value result = macroConstant(expr);
  const auto *parentheses = dyn_cast<clang::ParenExpr>(expr);
  if (!result && parentheses) {
    result = expression(parentheses->getSubExpr());
    // Those in a macro's body guard its arguments, and are no part of the author's style.
    if (!isVariable(result) && !parentheses->getLParen().isMacroID())
      mark(result.getDefiningOp(), marks::parenthesized);
    return result;
  }
  if (!result)
    result = dispatch(expr);

  Operation *op = result.getDefiningOp();
  if (!isVariable(op) && !originOf(op->getLoc()))
    locate(op, expr);
  if (!isVariable(op) && isa<RefType>(result.getType()) &&
      (expr->getType()->isSpecificBuiltinType(clang::BuiltinType::LongLong) ||
       expr->getType()->isSpecificBuiltinType(clang::BuiltinType::ULongLong)))
    mark(op, marks::longLong);
  return result;
}

void BodyImporter::locate(Operation *op, const Expr *expr) {
  op->setLoc(text.locate(expr->getExprLoc(), expr->getSourceRange()));
  originOf(op->getLoc())->precedence = ::precedenceOf(expr);
}

Value BodyImporter::value(const Expr *expr) {
  Value result = expression(expr);
  if (!isa<RefType>(result.getType()))
    return result;
  auto load = create<LoadOp>(result);
  locate(load, expr);
  return load;
}

Value BodyImporter::bind(const Expr *expr, Type type) {
  if (!isa<RefType>(type))
    return coerce(value(expr), type);
  Value bound = place(expr);
  if (sameShape(bound.getType(), type))
    return bound;
  auto recast = create<CastOp>(type, CastKind::Reinterpret, bound);
  mark(recast, marks::implicit);
  return recast;
}

Value BodyImporter::coerce(Value operand, Type type) {
  if (sameShape(operand.getType(), type))
    return operand;
  if (isa<VecType>(type) && operand.getType().isIntOrFloat()) {
    auto filled = create<ConstructOp>(type, coerce(operand, scalarType(type)));
    mark(filled, marks::implicit);
    return filled;
  }
  return convertImplicitly(builder, here, operand, type);
}

Value BodyImporter::opaque(const Twine &what, mlir::ValueRange operands, Type type, bool jumps) {
  return create<OpaqueOp>(type, what.str(), operands, jumps);
}

Value BodyImporter::opaque(const Twine &what, const clang::Stmt *stmt, Type type, bool jumps) {
  llvm::SetVector<Value> named;
  SmallVector<const clang::Stmt *> pending{stmt};
  while (!pending.empty()) {
    const clang::Stmt *next = pending.pop_back_val();
    const auto *reference = dyn_cast<clang::DeclRefExpr>(next);
    if (Value variable = reference ? variables.lookup(reference->getDecl()) : Value())
      named.insert(variable);
    else if (self && (isa<clang::CXXThisExpr>(next) ||
                      (reference && captures.contains(reference->getDecl()))))
      named.insert(self);
    else if (const auto *global =
                 reference ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
             global && global->hasGlobalStorage() && !importer.isLibrary(global))
      named.insert(globalPlace(global));
    llvm::copy_if(next->children(), std::back_inserter(pending), std::identity());
  }
  return opaque(what, named.getArrayRef(), type, jumps);
}

Value BodyImporter::unary(clang::UnaryOperatorKind kind, const Expr *operand, Type type) {
  auto arithmetic = [&](UnaryKind which) {
    Value input = value(operand);
    return create<UnaryOp>(isa<ForeignType>(type) ? input.getType() : type, which, input);
  };
  switch (kind) {
  case clang::UO_Deref:
    if (!isa<PointerType>(importer.type(operand->getType())))
      return opaque("a function pointer", operand, type);
    return object(operand, true);
  case clang::UO_AddrOf:
    if (!isa<PointerType>(type))
      return opaque("a pointer to a function or member", operand, type);
    return create<AddressOfOp>(place(operand));
  case clang::UO_Plus:
    return arithmetic(UnaryKind::Plus);
  case clang::UO_Minus:
    return arithmetic(UnaryKind::Minus);
  case clang::UO_Not:
    return arithmetic(UnaryKind::Complement);
  case clang::UO_LNot:
    return arithmetic(UnaryKind::Not);
  case clang::UO_Extension:
    return expression(operand);
  default:
    if (!clang::UnaryOperator::isIncrementDecrementOp(kind))
      return opaque("this operator", operand, type);
    return create<IncrementOp>(target(operand), clang::UnaryOperator::isDecrementOp(kind),
                               clang::UnaryOperator::isPostfix(kind));
  }
}

Value BodyImporter::binary(BinaryOperatorKind kind, const Expr *lhs, const Expr *rhs, Type type) {
  if (kind == clang::BO_Assign) {
    Value assigned = value(rhs), written = target(lhs);
    return create<AssignOp>(written, coerce(assigned, valueType(written.getType())));
  }
  std::optional<BinaryKind> which = binaryKind(kind);
  if (!which)
    return opaque("this operator", {expression(lhs), expression(rhs)}, type);
  if (clang::BinaryOperator::isCompoundAssignmentOp(kind)) {
    Value amount = value(rhs), written = target(lhs);
    auto vector = dyn_cast<VecType>(valueType(written.getType()));
    if (vector && amount.getType().isIntOrFloat())
      amount = coerce(amount, vector.getElement());
    return create<UpdateOp>(*which, written, amount);
  }
  if (kind == clang::BO_Comma) {
    Value first = expression(lhs);
    return create<BinaryOp>(*which, first, expression(rhs));
  }
  Value left = value(lhs);
  if (clang::BinaryOperator::isLogicalOp(kind) && isBool(type))
    return buildLogical(builder, here, kind == clang::BO_LOr, left, [&] { return value(rhs); });
  Value right = value(rhs);
  if (isa<PointerType>(type))
    type = (isa<PointerType>(left.getType()) ? left : right).getType();
  return create<BinaryOp>(type, *which, left, right);
}

bool BodyImporter::isNestedTooDeeply() {
  if (nesting > maxNesting && !importer.reporter.failed())
    importer.reporter.refuse(here, Diag::InputLimit,
                             "statements and '?:' are nested more than " + Twine(maxNesting) +
                                 " levels deep, counting each 'else if'");
  return nesting > maxNesting;
}

Value BodyImporter::conditional(const clang::ConditionalOperator *expr, bool asPlace) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (isNestedTooDeeply())
    return opaque("a deep expression", mlir::ValueRange(),
                  asPlace ? importer.placeType(expr->getType()) : importer.type(expr->getType()));
  auto branch = [&](const Expr *arm) { return asPlace ? place(arm) : value(arm); };
  Value chosen = buildSelect(
      builder, here, value(expr->getCond()), [&] { return branch(expr->getTrueExpr()); },
      [&] { return branch(expr->getFalseExpr()); });
  locate(chosen.getDefiningOp(), expr);
  return chosen;
}

Value BodyImporter::dispatch(const Expr *expr) {
  if (const auto *reference = dyn_cast<clang::DeclRefExpr>(expr))
    return name(expr, reference->getDecl());
  if (const auto *converted = dyn_cast<clang::CastExpr>(expr)) {
    const auto *choice =
        dyn_cast<clang::ConditionalOperator>(converted->getSubExpr()->IgnoreParens());
    if (choice && converted->getCastKind() == clang::CK_LValueToRValue)
      return conditional(choice, /*asPlace=*/false);
    return conversion(converted);
  }
  if (const auto *op = dyn_cast<clang::BinaryOperator>(expr))
    return binary(op->getOpcode(), op->getLHS(), op->getRHS(), importer.type(expr->getType()));
  if (const auto *op = dyn_cast<clang::UnaryOperator>(expr))
    return unary(op->getOpcode(), op->getSubExpr(), importer.type(expr->getType()));
  if (const auto *access = dyn_cast<clang::MemberExpr>(expr))
    return member(access);
  if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(expr)) {
    const Expr *base = element->getBase();
    const auto *decay = dyn_cast<clang::ImplicitCastExpr>(base);
    if (decay && decay->getCastKind() == clang::CK_ArrayToPointerDecay)
      base = decay->getSubExpr();
    // In `i[a]` the index comes first.
    Value index = element->getIdx() == element->getLHS() ? value(element->getIdx()) : Value();
    Value indexed = base == element->getBase() ? value(base) : expression(base);
    if (!index)
      index = value(element->getIdx());
    if (!isa<PointerType, ArrayType>(valueType(indexed.getType())))
      return opaque("this subscript", {indexed, index}, typeOf(expr));
    return create<SubscriptOp>(indexed, index);
  }
  if (const auto *property = dyn_cast<clang::MSPropertyRefExpr>(expr))
    if (Value lanes = swizzle(property->getBaseExpr(), property->getPropertyDecl()->getName(),
                              property->isArrow()))
      return lanes;
  if (const auto *choice = dyn_cast<clang::ConditionalOperator>(expr))
    return conditional(choice, choice->isGLValue() && !unusedChoices.contains(choice));
  if (const auto *called = dyn_cast<clang::CallExpr>(expr))
    return call(called);
  if (const auto *made = dyn_cast<clang::CXXConstructExpr>(expr))
    return construction(made);
  if (const auto *list = dyn_cast<clang::InitListExpr>(expr))
    return initializerList(list);
  if (const auto *literal = dyn_cast<clang::CompoundLiteralExpr>(expr))
    return create<CastOp>(importer.type(expr->getType()), CastKind::Convert,
                          value(literal->getInitializer()));
  if (const auto *closure = dyn_cast<clang::LambdaExpr>(expr))
    return lambda(closure);
  if (const auto *fresh = dyn_cast<clang::CXXNewExpr>(expr))
    return allocation(fresh);
  if (const auto *freed = dyn_cast<clang::CXXDeleteExpr>(expr);
      freed && !hasWorkingDestructor(freed->getDestroyedType()))
    return create<BuiltinOp>(builder.getNoneType(), "free", value(freed->getArgument()));
  if (const auto *copy = dyn_cast<clang::ArrayInitLoopExpr>(expr))
    return arrayCopy(copy);
  if (isa<clang::ArrayInitIndexExpr>(expr))
    return create<ConstantOp>(intType(builder.getContext()), copiedElements.lookup(expr));
  if (isa<clang::CXXThisExpr>(expr) && self)
    return create<AddressOfOp>(object(expr, true));
  if (isa<clang::CXXNullPtrLiteralExpr>(expr))
    return create<NullOp>(importer.type(expr->getType()));
  if (const auto *literal = dyn_cast<clang::StringLiteral>(expr))
    return create<StringOp>(importer.type(expr->getType()), literal->getBytes());
  if (const auto *predefined = dyn_cast<clang::PredefinedExpr>(expr);
      predefined && predefined->getFunctionName())
    return expression(predefined->getFunctionName());
  if (isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr>(expr))
    return zero(importer.type(expr->getType()));
  if (Value folded = constant(expr))
    return folded;
  if (const auto *argument = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(expr))
    return expression(argument->getReplacement());
  return opaque(Twine("this kind of expression (") + expr->getStmtClassName() + ")", expr,
                typeOf(expr));
}
