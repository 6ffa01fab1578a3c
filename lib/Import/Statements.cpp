// Function bodies: statements and local variables.

#include "Importer.h"
#include "kerf/Dialect/OpaqueModels.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace kerf;
using clang::Expr;
using clang::Stmt;

/// Far above what a thread or a block can have on any GPU.
static constexpr int64_t maxVariableBytes = 1 << 24;

void BodyImporter::importFunction(const clang::FunctionDecl *decl, FuncOp target,
                                  const PassedFunctions &passed) {
  passedFunctions = passed;
  definition = decl;
  function = target;
  here = text.position(decl->getLocation());
  auto params = function.getParams();
  if (function.getMethod())
    self = params.front();
  ArrayRef<ParamOp> rest = ArrayRef(params).drop_front(self ? 1 : 0);
  for (const clang::ParmVarDecl *declared : decl->parameters())
    if (!passed.contains(declared))
      variables[declared] = rest.consume_front()->getResult(0);
  if (const auto *method = dyn_cast<clang::CXXMethodDecl>(decl);
      method && method->getParent()->isLambda())
    method->getParent()->getCaptureFields(captures, capturedThis);

  const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(decl);
  if (constructor)
    memberInitializers(constructor);
  BodyText written = body(decl->getBody(), function.getBody());
  originOf(function.getLoc())->bodies = {written};
  if (constructor)
    returnStatement(nullptr);
}

void BodyImporter::importInitializer(const clang::VarDecl *decl) {
  Type type = importer.type(decl->getType());
  // Neither language lets a plain function give a constant its value.
  const Expr *init = decl->getInit();
  Value result = isa<clang::CallExpr>(init->IgnoreParenImpCasts()) ? constant(init) : Value();
  create<YieldOp>(result ? coerce(result, type) : bind(init, type));
}

void BodyImporter::memberInitializers(const clang::CXXConstructorDecl *constructor) {
  // `S()` zeroes the object before a constructor runs that the author did not write.
  RefType type = importer.placeType(ast.getCanonicalTagType(constructor->getParent()));
  self = create<VarOp>(type, "this",
                       constructor->isUserProvided() ? Value() : zero(type.getElement()));
  for (const clang::CXXCtorInitializer *initializer : constructor->inits()) {
    const Expr *init = initializer->getInit();
    const auto *construction = dyn_cast<clang::CXXConstructExpr>(init);
    if (construction && construction->getNumArgs() == 0 && !initializer->isWritten() &&
        construction->getConstructor()->isTrivial())
      continue;
    SmallVector<FieldOp> path;
    if (initializer->isBaseInitializer()) {
      path.push_back(importer.baseField(constructor->getParent(),
                                        initializer->getBaseClass()->getAsCXXRecordDecl()));
      if (!path.back()) {
        discard(init);
        continue;
      }
    } else if (const auto *indirect = initializer->getIndirectMember()) {
      for (const clang::NamedDecl *link : indirect->chain())
        path.push_back(importer.field(cast<clang::FieldDecl>(link)));
    } else if (initializer->isMemberInitializer()) {
      path.push_back(importer.field(initializer->getMember()));
    }
    if (llvm::is_contained(path, FieldOp())) {
      opaque("a bit-field", {self, value(init)}, builder.getNoneType());
      continue;
    }
    Value target = self;
    for (FieldOp field : path)
      target = create<MemberOp>(target, field);
    bool isReference = initializer->isAnyMemberInitializer() &&
                       initializer->getAnyMember()->getType()->isReferenceType();
    create<AssignOp>(target, isReference ? create<AddressOfOp>(place(init))
                                         : bind(init, valueType(target.getType())));
  }
}

/// Whether Clang's range of `stmt` may stop short of its semicolon.
static bool leavesOutSemicolon(const Stmt *stmt) {
  return !isa<clang::CompoundStmt, clang::DeclStmt, clang::NullStmt>(stmt);
}

Span BodyImporter::statementSpan(const Stmt *stmt) {
  // The range of an instantiated `if constexpr` lacks the branch that was discarded, and that of a
  // loop hint starts within its pragma.
  const auto *branch = dyn_cast<clang::IfStmt>(stmt);
  const auto *attributed = dyn_cast<clang::AttributedStmt>(stmt);
  Span span = text.span({attributed ? attributed->getSubStmt()->getBeginLoc() : stmt->getBeginLoc(),
                         stmt->getEndLoc()});
  if (span && attributed) {
    Span first = text.expansion(attributed->getBeginLoc());
    if (first.file == span.file && first.begin < span.begin) {
      StringRef before = text.text({first.file, 0, first.begin}).rtrim(" \t");
      span.begin = before.ends_with("#") ? before.size() - 1 : first.begin;
    }
  }
  if (branch && branch->isConstexpr() && definition->isTemplateInstantiation())
    if (const Stmt *written = writtenStatement(stmt); written && written != stmt)
      return statementSpan(written);
  return leavesOutSemicolon(stmt) ? text.withSemicolon(span) : span;
}

const Stmt *BodyImporter::writtenStatement(const Stmt *instance) {
  auto search = [&](auto &self, const Stmt *stmt) -> const Stmt * {
    if (stmt->getStmtClass() == instance->getStmtClass() &&
        stmt->getBeginLoc() == instance->getBeginLoc())
      return stmt;
    for (const Stmt *child : stmt->children())
      if (const Stmt *found = child && !isa<Expr>(child) ? self(self, child) : nullptr)
        return found;
    return nullptr;
  };
  const clang::FunctionDecl *pattern = definition->getTemplateInstantiationPattern();
  return pattern && pattern->getBody() ? search(search, pattern->getBody()) : nullptr;
}

BodyText BodyImporter::body(const Stmt *stmt, Block *block) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(block);
  if (isNestedTooDeeply()) {
    opaque("deeply nested code", mlir::ValueRange(), builder.getNoneType(), /*jumps=*/true);
    return {};
  }
  const auto *compound = dyn_cast<clang::CompoundStmt>(stmt);
  if (compound)
    llvm::for_each(compound->body(), [&](const Stmt *inner) { statement(inner); });
  else
    statement(stmt);
  endScope(block);
  bool hidden = static_cast<bool>(text.hidingMacroUse(stmt->getBeginLoc()));
  return {hidden ? Span() : statementSpan(stmt), compound != nullptr};
}

void BodyImporter::statement(const Stmt *stmt) {
  llvm::SaveAndRestore position(here, text.position(stmt->getBeginLoc()));
  if (isa<clang::NullStmt>(stmt))
    return;
  if (const auto *label = dyn_cast<clang::LabelStmt>(stmt)) {
    if (label->getDecl()->isUsed() && !isTranslation(importer.module)) {
      Value model = buildModel(builder, here, {ModelKind::Label, label->getName()});
      Operation *op = opaque("a label", model, builder.getNoneType()).getDefiningOp();
      op->setLoc(text.locate(label->getIdentLoc()));
      ArrayRef<clang::Token> tokens = text.tokensFrom(label->getIdentLoc());
      if (tokens.size() > 1)
        text.attachStatement(op, text.span({label->getIdentLoc(), tokens[1].getLocation()}));
    }
    return statement(label->getSubStmt());
  }
  if (const auto *label = dyn_cast<clang::SwitchCase>(stmt)) {
    const auto *valued = dyn_cast<clang::CaseStmt>(label);
    Operation *op = nullptr;
    if (!isa<SwitchOp>(builder.getBlock()->getParentOp()) || (valued && valued->getRHS()))
      op = opaque("this kind of case label", mlir::ValueRange(), builder.getNoneType(), true)
               .getDefiningOp();
    else
      op = create<CaseOp>(valued ? caseValue(valued->getLHS()) : Value());
    op->setLoc(text.locate(label->getKeywordLoc()));
    text.attachStatement(op, text.span({label->getKeywordLoc(), label->getColonLoc()}));
    return statement(label->getSubStmt());
  }
  if (const auto *declaration = dyn_cast<clang::DeclStmt>(stmt)) {
    bool first = true;
    for (const clang::Decl *decl : declaration->decls()) {
      const auto *declared = dyn_cast<clang::VarDecl>(decl);
      if (VarOp op = declared ? variable(declared) : VarOp()) {
        text.attachStatement(op, statementSpan(stmt));
        if (!std::exchange(first, false))
          dropComments(op);
      }
    }
    return;
  }
  const auto *expr = dyn_cast<Expr>(stmt);
  Operation *op = expr ? discard(expr) : controlFlow(stmt);
  if (!op)
    return;
  if (!originOf(op->getLoc()))
    op->setLoc(text.locate(stmt->getBeginLoc()));
  Span span = statementSpan(stmt);
  if (Origin *origin = originOf(op->getLoc()); !span && !origin->macroUse) {
    Span use = text.hidingMacroUse(stmt->getBeginLoc());
    origin->macroUse = use ? use : text.hidingMacroUse(stmt->getEndLoc());
  }
  text.attachStatement(op, span);
  // In `if (a) b; // c` the comment is the inner statement's.
  if (span && !expr && op->getNumRegions() > 0 && !isa<clang::DoStmt>(stmt) &&
      !text.text(span).ends_with("}"))
    op->removeAttr(marks::trailingComment);
}

Value BodyImporter::caseValue(const Expr *label) {
  Value written = expression(label->IgnoreImplicit());
  if (written.getDefiningOp<ConstantOp>())
    return written;
  if (!isVariable(written))
    eraseTree(written.getDefiningOp());
  return constant(label);
}

/// Adds the `?:` between numbers that an unused expression ends in.
static void findUnusedChoices(const Expr *unused, llvm::SmallPtrSetImpl<const Expr *> &found) {
  for (SmallVector<const Expr *> pending{unused}; !pending.empty();) {
    const Expr *next = pending.pop_back_val()->IgnoreParens();
    const auto *choice = dyn_cast<clang::ConditionalOperator>(next);
    const auto *pair = dyn_cast<clang::BinaryOperator>(next);
    const auto *conversion = dyn_cast<clang::CastExpr>(next);
    if (choice && choice->getType()->isScalarType()) {
      found.insert(choice);
      pending.append({choice->getTrueExpr(), choice->getFalseExpr()});
    } else if (pair && pair->isCommaOp()) {
      pending.append({pair->getLHS(), pair->getRHS()});
    } else if (conversion && conversion->getCastKind() == clang::CK_ToVoid) {
      pending.push_back(conversion->getSubExpr());
    }
  }
}

Operation *BodyImporter::discard(const Expr *expr) {
  findUnusedChoices(expr, unusedChoices);
  Value result = expression(expr);
  // A variable on its own is no tree, and does nothing.
  return isVariable(result) ? nullptr : result.getDefiningOp();
}

Operation *BodyImporter::withHeader(ArrayRef<const Stmt *> header,
                                    llvm::function_ref<Operation *()> build) {
  if (llvm::all_of(header, [](const Stmt *part) { return !part; }))
    return build();
  auto scope = create<ScopeOp>();
  mark(scope, marks::implicit);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(scope.getBody());
  for (const Stmt *part : header)
    if (part)
      statement(part);
  // These cannot be edited as statements of their own, since they share one line of text.
  for (Operation *op : statementsOf(*scope.getBody())) {
    op->setDiscardableAttrs(ArrayRef<mlir::NamedAttribute>());
    if (Origin *origin = originOf(op->getLoc()))
      origin->statement = origin->extent = {};
  }
  build();
  endScope(scope.getBody());
  return scope;
}

Operation *BodyImporter::controlFlow(const Stmt *stmt) {
  auto located = [&](Operation *op, std::vector<BodyText> bodies) {
    op->setLoc(text.locate(stmt->getBeginLoc()));
    originOf(op->getLoc())->bodies = std::move(bodies);
    return op;
  };
  auto scope = [&](const Stmt *inner) {
    auto op = create<ScopeOp>();
    return located(op, {inner ? body(inner, op.getBody()) : BodyText()});
  };
  auto loop = [&](LoopKind kind, const Expr *condition, const Expr *step, const Stmt *inner,
                  const Stmt *prologue = nullptr) {
    auto op = create<LoopOp>(kind);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(&op.getCondition().front());
    if (condition)
      create<YieldOp>(value(condition));
    builder.setInsertionPointToEnd(&op.getStep().front());
    if (step)
      steps(step);
    builder.setInsertionPointToEnd(&op.getBody().front());
    if (prologue)
      for (const clang::Decl *decl : cast<clang::DeclStmt>(prologue)->decls())
        variable(cast<clang::VarDecl>(decl));
    return located(op, {{}, {}, body(inner, &op.getBody().front())});
  };
  auto unmodelled = [&](const Twine &what, bool jumps) {
    return opaque(what, stmt, builder.getNoneType(), jumps).getDefiningOp();
  };

  if (isa<clang::CompoundStmt>(stmt))
    return scope(stmt);
  if (const auto *branch = dyn_cast<clang::IfStmt>(stmt))
    return withHeader({branch->getInit(), branch->getConditionVariableDeclStmt()}, [&] {
      if (auto taken = branch->getNondiscardedCase(ast))
        return scope(*taken);
      auto op = create<IfOp>(value(branch->getCond()));
      BodyText then = body(branch->getThen(), &op.getThenRegion().front());
      const Stmt *otherwise = branch->getElse();
      return located(
          op, {then, otherwise ? body(otherwise, &op.getElseRegion().emplaceBlock()) : BodyText()});
    });
  if (const auto *counted = dyn_cast<clang::ForStmt>(stmt)) {
    if (counted->getConditionVariable())
      return unmodelled("a loop that declares its condition", true);
    return withHeader({counted->getInit()}, [&] {
      return loop(LoopKind::For, counted->getCond(), counted->getInc(), counted->getBody());
    });
  }
  if (const auto *ranged = dyn_cast<clang::CXXForRangeStmt>(stmt))
    return withHeader(
        {ranged->getInit(), ranged->getRangeStmt(), ranged->getBeginStmt(), ranged->getEndStmt()},
        [&] {
          return loop(LoopKind::For, ranged->getCond(), ranged->getInc(), ranged->getBody(),
                      ranged->getLoopVarStmt());
        });
  if (const auto *plain = dyn_cast<clang::WhileStmt>(stmt))
    return plain->getConditionVariable()
               ? unmodelled("a loop that declares its condition", true)
               : loop(LoopKind::While, plain->getCond(), nullptr, plain->getBody());
  if (const auto *repeated = dyn_cast<clang::DoStmt>(stmt))
    return loop(LoopKind::Do, repeated->getCond(), nullptr, repeated->getBody());
  if (const auto *choice = dyn_cast<clang::SwitchStmt>(stmt))
    return withHeader({choice->getInit(), choice->getConditionVariableDeclStmt()}, [&] {
      auto op = create<SwitchOp>(value(choice->getCond()));
      return located(op, {body(choice->getBody(), op.getBody())});
    });
  if (isa<clang::BreakStmt>(stmt))
    return leaveScopes(create<BreakOp>());
  if (isa<clang::ContinueStmt>(stmt))
    return leaveScopes(create<ContinueOp>());
  if (const auto *exit = dyn_cast<clang::ReturnStmt>(stmt))
    return leaveScopes(returnStatement(exit));
  if (const auto *attributed = dyn_cast<clang::AttributedStmt>(stmt))
    return attributedStatement(attributed);
  if (const auto *assembly = dyn_cast<clang::AsmStmt>(stmt)) {
    SmallVector<Value> operands;
    for (const Expr *output : assembly->outputs())
      operands.push_back(place(output));
    for (const Expr *input : assembly->inputs())
      operands.push_back(value(input));
    const auto *written = dyn_cast<clang::GCCAsmStmt>(assembly);
    if (written && importer.isCUDA() && !isTranslation(importer.module))
      operands.push_back(buildModel(builder, here, {ModelKind::Assembly, written->getAsmString()}));
    return opaque("inline assembly", operands, builder.getNoneType()).getDefiningOp();
  }
  const auto *jump = dyn_cast<clang::GotoStmt>(stmt);
  // A jump may leave a destructor to run.
  if (!jump || isTranslation(importer.module) || !destructible.empty())
    return unmodelled(jump ? "goto" : "this kind of statement", true);
  Value model = buildModel(builder, here, {ModelKind::Goto, jump->getLabel()->getName()});
  return opaque("goto", model, builder.getNoneType(), /*jumps=*/true).getDefiningOp();
}

void BodyImporter::steps(const Expr *step) {
  const auto *pair = dyn_cast<clang::BinaryOperator>(step);
  if (pair && pair->isCommaOp()) {
    steps(pair->getLHS());
    steps(pair->getRHS());
  } else {
    discard(step);
  }
}

Operation *BodyImporter::attributedStatement(const clang::AttributedStmt *stmt) {
  const Stmt *inner = stmt->getSubStmt();
  if (isa<clang::NullStmt>(inner))
    return nullptr;
  Operation *op = isa<Expr>(inner) ? discard(cast<Expr>(inner)) : controlFlow(inner);
  auto scope = dyn_cast_or_null<ScopeOp>(op);
  auto loop = dyn_cast_or_null<LoopOp>(scope && isImplicit(scope) ? &scope.getBody()->back() : op);
  for (const clang::Attr *attribute : stmt->getAttrs()) {
    const auto *hint = dyn_cast<clang::LoopHintAttr>(attribute);
    if (!loop || !hint)
      continue;
    if (hint->getOption() == clang::LoopHintAttr::Unroll)
      loop.setUnroll(hint->getState() == clang::LoopHintAttr::Disable ? 1 : 0);
    else if (hint->getOption() == clang::LoopHintAttr::UnrollCount)
      loop.setUnroll(hint->getValue()->EvaluateKnownConstInt(ast).getZExtValue());
  }
  return op;
}

Operation *BodyImporter::returnStatement(const clang::ReturnStmt *stmt) {
  if (function->hasAttr(marks::constructor))
    return create<ReturnOp>(create<LoadOp>(self).getResult());
  const Expr *result = stmt->getRetValue();
  // Compilers build such a variable in the place of the result, and run no copy constructor.
  if (const clang::VarDecl *named = stmt->getNRVOCandidate(); named && named->isNRVOVariable())
    if (const auto *copy = dyn_cast<clang::CXXConstructExpr>(result->IgnoreImplicit()))
      result = copy->getArg(0);
  return create<ReturnOp>(result ? bind(result, function.getResultType()) : Value());
}

static bool isNamedInLambda(const clang::VarDecl *decl, const Stmt *stmt, bool inLambda = false) {
  if (const auto *reference = dyn_cast_or_null<clang::DeclRefExpr>(stmt))
    return inLambda && reference->getDecl() == decl;
  return stmt && llvm::any_of(stmt->children(), [&](const Stmt *child) {
           return isNamedInLambda(decl, child, inLambda || isa<clang::LambdaExpr>(stmt));
         });
}

VarOp BodyImporter::variable(const clang::VarDecl *decl) {
  clang::QualType declared = decl->getType();
  RefType type = importer.placeType(declared.getNonReferenceType());
  bool shared = decl->hasAttr<clang::CUDASharedAttr>() ||
                (!declared->isReferenceType() && type.getSpace() == Space::Threadgroup);
  // A static variable is imported as a global when it is first used. So is a shared one that a
  // lambda names, since that is no capture, or one of a fixed size that other functions can
  // declare.
  bool isLinked = decl->hasExternalStorage() && !declared->isIncompleteArrayType();
  if (!decl->hasLocalStorage() &&
      (!shared || isLinked || isNamedInLambda(decl, definition->getBody())))
    return {};

  // Calls through a constant pointer name the function itself.
  if (declared->isFunctionPointerType() && declared.isConstQualified() && decl->getInit() &&
      (constantFunction(decl->getInit()) || decl->isConstexpr()))
    return {};
  if (shared && importer.isMSL() && isTranslation(importer.module) && decl->getInit() &&
      decl->getInit()->getSourceRange() != decl->getLocation())
    importer.reporter.report(text.position(decl->getLocation()), Diag::Untranslatable,
                             "shared memory has no initial value in CUDA, so that of '" +
                                 decl->getName() + "' is left out; store it before a barrier",
                             {}, Severity::Warning);
  const Expr *init = shared ? nullptr : decl->getInit();
  const auto *construction = dyn_cast_or_null<clang::CXXConstructExpr>(init);
  if (construction && construction->getNumArgs() == 0 &&
      !construction->requiresZeroInitialization() &&
      (construction->getConstructor()->isTrivial() || importer.isBuiltinClass(declared)) &&
      !isa<SamplerType>(type.getElement()))
    init = nullptr;
  // The variables of a range-for have names like `__begin1`.
  std::string name = identifierOf(decl).str();
  if (name.empty() || decl->isImplicit())
    name = freshName(function, name.empty() ? "parts" : StringRef(name).trim("_0123456789"));

  Value initial =
      init ? bind(init, declared->isReferenceType() ? type : type.getElement()) : Value();
  // A translation spells temporaries in ways that would not last beyond the statement.
  bool extends = initial && isTranslation(importer.module);
  if (auto temporary = extends ? initial.getDefiningOp<TemporaryOp>() : nullptr) {
    initial = temporary.getValue();
    temporary.erase();
  }
  auto op = VarOp::create(builder, text.locate(decl->getLocation()), type, name, initial);
  if (extends)
    extendLifetimes(initial);
  variables[decl] = op;
  op.setShared(shared);
  if (!declared->isReferenceType() && !declared->isIncompleteType() &&
      !declared->isVariablyModifiedType() &&
      ast.getTypeSizeInChars(declared).getQuantity() > maxVariableBytes)
    importer.reporter.refuse(op.getLoc(), Diag::InputLimit,
                             "'" + name + "' takes more than " + Twine(maxVariableBytes) +
                                 " bytes");
  if (unsigned alignment = importer.askedAlignment(decl))
    op.setAlignment(alignment);
  if (!function.getPattern())
    op.setElementSpellingAttr(importer.elementSpelling(declared, declared));
  if (const auto *decomposed = dyn_cast<clang::DecompositionDecl>(decl))
    for (const clang::BindingDecl *binding : decomposed->bindings())
      if (const clang::VarDecl *holder = binding->getHoldingVar())
        variable(holder);
  if (!shared && !declared->isReferenceType() && hasWorkingDestructor(declared))
    destroyLater(op, declared);
  return op;
}
