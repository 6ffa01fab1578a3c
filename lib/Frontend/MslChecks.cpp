#include "MslChecks.h"
#include "MslRules.h"
#include "kerf/Frontend/Frontend.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"

using namespace clang;

namespace kerf::msl {
namespace {

StringRef spaceName(QualType type) { return nameOf(spaceOf(type)); }

class ConversionChecker {
public:
  ConversionChecker(ASTContext &context, Wrappers &wrappers)
      : context(context), wrappers(wrappers) {}

  void check(const Decl &decl) {
    if (isLibrary(decl) || decl.isTemplated() || !seen.insert(&decl).second)
      return;
    if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
      if (function->doesThisDeclarationHaveABody() && !function->isDefaulted())
        checkBody(function->getBody());
    } else if (const auto *scope = dyn_cast<DeclContext>(&decl)) {
      for (const Decl *member : scope->decls())
        check(*member);
    }
  }

private:
  bool isLibrary(const Decl &decl) const {
    return context.getSourceManager().isInSystemHeader(decl.getLocation());
  }

  /// The objects of methods, of copies and of the library's functions may be in any space.
  bool takesAnySpace(const Stmt &user) const {
    if (const auto *call = dyn_cast<CallExpr>(&user))
      return isa<CXXOperatorCallExpr>(call) ||
             (call->getDirectCallee() && isLibrary(*call->getDirectCallee()));
    return isa<MemberExpr, MSPropertyRefExpr, CXXConstructExpr>(user);
  }

  void checkBody(const Stmt *body) {
    for (SmallVector<std::pair<const Stmt *, bool>> pending = {{body, false}}; !pending.empty();) {
      auto [node, isExempt] = pending.pop_back_val();
      if (!node)
        continue;
      if (const auto *cast = dyn_cast<CastExpr>(node); cast && !isExempt)
        checkCast(*cast);
      if (const auto *choice = dyn_cast<ConditionalOperator>(node))
        copyOperands(*choice);
      isExempt = takesAnySpace(*node) || (isExempt && isa<ImplicitCastExpr>(node));
      for (const Stmt *child : node->children())
        pending.emplace_back(child, isExempt);
    }
  }

  /// A choice between objects in two address spaces is one between copies.
  void copyOperands(const ConditionalOperator &choice) {
    for (const Expr *operand : {choice.getTrueExpr(), choice.getFalseExpr()})
      if (const Expr *written = operand->IgnoreImpCasts();
          choice.isGLValue() && spaceOf(written->getType()) != spaceOf(choice.getType()))
        wrappers.insert({written->getBeginLoc(), written->getEndLoc(), "__msl_load"});
  }

  void checkCast(const CastExpr &cast) {
    if (cast.getCastKind() != CK_AddressSpaceConversion)
      return;
    auto object = [&](QualType type) { return cast.isGLValue() ? type : type->getPointeeType(); };
    QualType from = object(cast.getSubExpr()->getType()), to = object(cast.getType());
    // A source with no space may be `this` in a method that serves all of them. The outer pointer
    // of a table has none either, and giving it one is kerf's job.
    if (from.isNull() || to.isNull() || spaceName(from) == "thread" ||
        spaceName(from) == spaceName(to) || to->isPointerType())
      return;
    DiagnosticsEngine &engine = context.getDiagnostics();
    engine.Report(cast.getExprLoc(),
                  engine.getCustomDiagID(DiagnosticsEngine::Error,
                                         "a %select{pointer|reference}0 to %1 memory cannot "
                                         "become one to %2 memory"))
        << cast.isGLValue() << spaceName(from) << spaceName(to);
  }

  ASTContext &context;
  Wrappers &wrappers;
  llvm::DenseSet<const Decl *> seen;
};

} // namespace

void checkFile(ParsedFile &file, Wrappers &wrappers) {
  DiagnosticsEngine &engine = file.context().getDiagnostics();
  unsigned noSuchType =
      engine.getCustomDiagID(DiagnosticsEngine::Error, "Metal has no '%0'; use '%1'");
  ArrayRef<Token> tokens = file.tokens();
  for (auto [index, token] : llvm::enumerate(tokens)) {
    if (token.is(tok::kw_double))
      engine.Report(token.getLocation(), noSuchType) << "double" << "float";
    else if (token.is(tok::kw_long) && index && tokens[index - 1].is(tok::kw_long))
      engine.Report(token.getLocation(), noSuchType) << "long long" << "long";
  }
  ConversionChecker conversions(file.context(), wrappers);
  for (const Decl *decl : file.definitions())
    conversions.check(*decl);
}

} // namespace kerf::msl
