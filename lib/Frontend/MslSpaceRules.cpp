// Finds the pointers and references that name no address space, and the values that a kernel takes
// without one. Where all that such a pointer is given lies in one space, naming that is a repair.

#include "MslRules.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace kerf::msl {
namespace {

bool anyWithin(const Stmt *stmt, llvm::function_ref<bool(const Stmt *)> test) {
  for (SmallVector<const Stmt *> pending{stmt}; !pending.empty();)
    if (const Stmt *next = pending.pop_back_val()) {
      if (test(next))
        return true;
      llvm::append_range(pending, next->children());
    }
  return false;
}

const ValueDecl *declNamedBy(const Stmt *stmt) {
  if (const auto *member = dyn_cast<MemberExpr>(stmt))
    return member->getMemberDecl();
  const auto *name = dyn_cast<DeclRefExpr>(stmt);
  return name ? name->getDecl() : nullptr;
}

/// What the declarations of a function, and the instances of a template, have in common.
SourceLocation keyOf(const ValueDecl *decl) {
  const auto *parameter = dyn_cast<ParmVarDecl>(decl);
  const auto *function = dyn_cast<FunctionDecl>(decl->getDeclContext());
  if (parameter && function && parameter->getFunctionScopeIndex() < function->getNumParams())
    decl = function->getCanonicalDecl()->getParamDecl(parameter->getFunctionScopeIndex());
  return decl->getLocation();
}

class SpaceRules : public RuleVisitor {
public:
  explicit SpaceRules(Breaches &breaches) : RuleVisitor(breaches) {
    for (auto [index, token] : llvm::enumerate(breaches.tokens))
      positions[token.getLocation()] = index;
  }

  bool VisitPointerTypeLoc(PointerTypeLoc type) override { return note(type); }
  bool VisitReferenceTypeLoc(ReferenceTypeLoc type) override { return note(type); }

  bool VisitDeclaratorDecl(const DeclaratorDecl *decl) override {
    const TypeSourceInfo *written = decl->getTypeSourceInfo();
    if (!written)
      return true;
    if (const auto *function = dyn_cast<FunctionDecl>(decl)) {
      if (FunctionTypeLoc signature = function->getFunctionTypeLoc())
        if (Spaceless *result = find(signature.getReturnLoc()))
          unsettled.insert(result->key = keyOf(decl));
      if (isKernel(function) && !function->isTemplateInstantiation())
        checkValues(function);
      return true;
    }
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (Spaceless *own = find(written->getTypeLoc())) {
      unsettled.insert(own->key = keyOf(decl));
      if (!own->variable)
        own->variable = variable;
      if (variable && variable->getInit())
        sources[own->key].push_back(variable->getInit());
    }
    return true;
  }

  bool VisitDeclStmt(const DeclStmt *stmt) override {
    if (!stmt->isSingleDecl())
      for (const Decl *decl : stmt->decls())
        severalDeclared[decl] = stmt;
    return true;
  }

  bool VisitExplicitCastExpr(const ExplicitCastExpr *expr) override {
    if (Spaceless *own = find(expr->getTypeInfoAsWritten()->getTypeLoc())) {
      own->isCast = true;
      unsettled.insert(own->key = expr->getBeginLoc());
      sources[own->key].push_back(expr->getSubExprAsWritten());
    }
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator *expr) override {
    const ValueDecl *assigned = declNamedBy(expr->getLHS()->IgnoreParens());
    if (expr->getOpcode() == BO_Assign && assigned && assigned->getType()->isPointerType())
      sources[keyOf(assigned)].push_back(expr->getRHS());
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee || breaches.isLibrary(callee))
      return true;
    ArrayRef<const Expr *> arguments(call->getArgs(), call->getNumArgs());
    if (isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(callee))
      arguments = arguments.drop_front();
    for (auto [parameter, argument] : llvm::zip(callee->parameters(), arguments))
      if (parameter->getType()->isPointerOrReferenceType())
        sources[keyOf(parameter)].push_back(argument);
    return true;
  }

  void report() {
    for (const auto &[star, each] : spaceless) {
      const auto *parameter = dyn_cast_or_null<ParmVarDecl>(each.variable);
      const auto *owner = parameter ? dyn_cast<FunctionDecl>(parameter->getDeclContext()) : nullptr;
      bool isArgument = owner && isKernel(owner);
      std::optional<AddressSpace> space;
      if (isArgument)
        space = spaceOfArgument(parameter);
      else if (const DeclStmt *several = severalDeclared.lookup(each.variable))
        space = spaceOfAll(several);
      // A template's declarations cannot be told from its instances' by their places.
      else if (each.isCast || (each.variable && each.variable->isLocalVarDecl()) ||
               (owner && !owner->isTemplated()))
        space = spaceOfSources(each);
      if (!breaches.isBefore41() && space.value_or(Thread) == Thread)
        continue;
      StringRef kind = each.isReference ? "reference" : "pointer";
      Breach *breach = breaches.add(star, "a " + kind + " must name its address space");
      if (breach && space && each.start.isFileID())
        offer(*breach, *space, kind, {{offsetOf(each.start), nameOf(*space).str() + " "}});
    }
  }

private:
  struct Spaceless {
    /// The first of the words that name the type pointed to.
    SourceLocation start;
    bool isReference = false, isCast = false;
    /// Set if this is the type of a declaration or of a cast.
    SourceLocation key;
    const VarDecl *variable = nullptr;
  };

  unsigned offsetOf(SourceLocation location) const {
    return breaches.context.getSourceManager().getFileOffset(location);
  }

  static void offer(Breach &breach, AddressSpace space, StringRef kind,
                    std::vector<Insertion> repair) {
    breach.repair = std::move(repair);
    breach.remedy = ("a '" + nameOf(space) + "' " + kind).str();
    breach.isFatal = space != Thread;
  }

  /// Whether the type's own text says all about it, as no alias of the user's and no `auto` does.
  bool isSpeltOut(QualType type) const {
    const Type *written = type.IgnoreParens().getTypePtr();
    if (const auto *array = dyn_cast<ArrayType>(written))
      return isSpeltOut(array->getElementType());
    if (const auto *alias = dyn_cast<TypedefType>(written))
      return breaches.isLibrary(alias->getDecl()) && !alias->getDecl()->isCXXClassMember();
    if (const auto *alias = dyn_cast<UsingType>(written))
      return breaches.isLibrary(alias->getDecl()->getTargetDecl());
    if (const auto *instance = dyn_cast<TemplateSpecializationType>(written))
      return !instance->isTypeAlias();
    return isa<BuiltinType, TagType>(written);
  }

  /// The position of the first word of the specifiers that `location` is in.
  std::optional<size_t> startOfType(SourceLocation location) const {
    auto found = positions.find(location);
    if (found == positions.end())
      return std::nullopt;
    size_t start = found->second;
    while (start > 0 && breaches.tokens[start - 1].getIdentifierInfo())
      --start;
    return start;
  }

  /// The entry for `type`, if that is a pointer or a reference with no address space. `thread`
  /// leaves no trace in the tree, so it is looked for among the tokens.
  Spaceless *find(TypeLoc type) {
    auto pointer = type.getUnqualifiedLoc().getAsAdjusted<PointerTypeLoc>();
    auto reference = type.getUnqualifiedLoc().getAsAdjusted<ReferenceTypeLoc>();
    if (!pointer && !reference)
      return nullptr;
    TypeLoc pointee = pointer ? pointer.getPointeeLoc() : reference.getPointeeLoc();
    SourceLocation star = pointer ? pointer.getSigilLoc() : reference.getSigilLoc();
    if (pointee.getType().hasAddressSpace() || !isSpeltOut(pointee.getType()))
      return nullptr;
    std::optional<size_t> start = startOfType(pointee.getBeginLoc());
    size_t end = positions.lookup(star);
    if (!start || end <= *start ||
        llvm::any_of(breaches.tokens.slice(*start, end - *start), [](const Token &token) {
          return token.is(tok::identifier) && token.getIdentifierInfo()->isStr("thread");
        }))
      return nullptr;
    return &spaceless.try_emplace(star, Spaceless{breaches.tokens[*start].getLocation(), !pointer})
                .first->second;
  }
  bool note(TypeLoc type) {
    find(type);
    return true;
  }

  static AddressSpace spaceOfArgument(const ParmVarDecl *parameter) {
    QualType type = parameter->getType();
    if (llvm::is_contained(attributesOf(parameter), "threadgroup"))
      return Threadgroup;
    return type->isReferenceType() && type->getPointeeType().isConstQualified() ? Constant : Device;
  }

  std::optional<AddressSpace> spaceOfSources(const Spaceless &own) const {
    std::optional<AddressSpace> agreed;
    for (const Expr *source : sources.lookup(own.key)) {
      source = source->IgnoreParenImpCasts();
      QualType type = source->getType();
      if (source->isTypeDependent() || type->isNullPtrType() ||
          isa<GNUNullExpr, IntegerLiteral>(source))
        continue;
      if (!own.isReference && !type->isPointerType() && !type->isArrayType())
        return std::nullopt;
      AddressSpace space =
          spaceOf(own.isReference || type->isArrayType() ? type : type->getPointeeType());
      // What comes from another such pointer seems to be in thread memory until that is repaired.
      bool isOwn = false;
      bool mayChange = space == Thread && anyWithin(source, [&](const Stmt *part) {
                         const ValueDecl *named = declNamedBy(part);
                         SourceLocation key = named ? keyOf(named) : SourceLocation();
                         if (const auto *conversion = dyn_cast<ExplicitCastExpr>(part))
                           key = conversion->getBeginLoc();
                         isOwn |= key == own.key;
                         return key != own.key && unsettled.contains(key);
                       });
      if (isOwn && !mayChange)
        continue;
      if (mayChange || agreed.value_or(space) != space)
        return std::nullopt;
      agreed = space;
    }
    return agreed;
  }

  /// One word serves all the variables of a declaration, if they are all pointers into one space.
  std::optional<AddressSpace> spaceOfAll(const DeclStmt *several) const {
    SmallVector<std::optional<AddressSpace>> spaces;
    for (const Decl *decl : several->decls()) {
      const auto *own = llvm::find_if(
          spaceless, [&](const auto &entry) { return entry.second.variable == decl; });
      spaces.push_back(own == spaceless.end() ? std::nullopt : spaceOfSources(own->second));
    }
    return llvm::all_equal(spaces) ? spaces.front() : std::nullopt;
  }

  bool isPlainData(QualType type) const {
    type = breaches.context.getBaseElementType(type);
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (!record)
      return type->isArithmeticType();
    if (breaches.isLibrary(record))
      return llvm::is_contained({"vec", "packed_vec", "matrix"}, breaches.libraryClass(type));
    return record->hasDefinition() && !record->field_empty() &&
           llvm::all_of(record->fields(), [&](const FieldDecl *field) {
             return attributesOf(field).empty() && isPlainData(field->getType());
           });
  }

  /// In a kernel that asks for no index, a number that subscripts was probably meant to be one.
  static bool mayBePosition(const ParmVarDecl *parameter, const FunctionDecl *kernel) {
    auto isIndex = [](const ParmVarDecl *each) {
      return llvm::any_of(attributesOf(each), [](StringRef name) { return name.contains("_in_"); });
    };
    auto isUse = [&](const Stmt *part) { return declNamedBy(part) == parameter; };
    return attributesOf(parameter).empty() && llvm::none_of(kernel->parameters(), isIndex) &&
           anyWithin(kernel->getBody(), [&](const Stmt *part) {
             const auto *element = dyn_cast<ArraySubscriptExpr>(part);
             return element && anyWithin(element->getIdx(), isUse);
           });
  }

  /// One that has no repair is left to kerf-check-target.
  void checkValues(const FunctionDecl *kernel) {
    for (const ParmVarDecl *parameter : kernel->parameters()) {
      std::optional<size_t> first = startOfType(parameter->getTypeSpecStartLoc());
      if (!first || !parameter->getIdentifier() || !isPlainData(parameter->getType()) ||
          kernel->getPreviousDecl() || kernel != kernel->getMostRecentDecl() ||
          llvm::any_of(attributesOf(parameter), [](StringRef name) { return name != "buffer"; }) ||
          mayBePosition(parameter, kernel))
        continue;
      SourceLocation start = breaches.tokens[*first].getLocation(), name = parameter->getLocation();
      if (!start.isFileID() || !name.isFileID())
        continue;
      if (Breach *breach = breaches.add(name, "a Metal kernel cannot take '" +
                                                  parameter->getName() + "' by value")) {
        offer(*breach, Constant, "reference",
              {{offsetOf(start), "constant "}, {offsetOf(name), "&"}});
        breach->isTentative = true;
      }
    }
  }

  llvm::DenseMap<SourceLocation, size_t> positions;
  /// By the place of the `*` or `&`.
  llvm::MapVector<SourceLocation, Spaceless> spaceless;
  /// The keys of those, and what each key is given.
  llvm::DenseSet<SourceLocation> unsettled;
  llvm::DenseMap<SourceLocation, SmallVector<const Expr *, 2>> sources;
  /// They share their specifiers with others.
  llvm::DenseMap<const Decl *, const DeclStmt *> severalDeclared;
};

} // namespace

void checkAddressSpaces(Breaches &breaches) {
  SpaceRules rules(breaches);
  rules.visitFile();
  rules.report();
}

} // namespace kerf::msl
