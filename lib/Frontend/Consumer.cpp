#include "Consumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclGroup.h"

using namespace clang;

namespace {

/// Clang visits each member of each member when it initialises a struct. An array counts as one.
constexpr unsigned mostMembers = 1'000'000;

class Consumer : public ASTConsumer {
public:
  Consumer(std::vector<Decl *> &definitions, bool &isTooLarge, StringRef onlyKernel)
      : definitions(definitions), isTooLarge(isTooLarge), onlyKernel(onlyKernel) {}

  bool shouldSkipFunctionBody(Decl *decl) override {
    const FunctionDecl *function = decl->getAsFunction();
    if (function && function->hasAttr<CUDAGlobalAttr>())
      return function->getNameAsString() != onlyKernel;
    return function && !function->hasAttr<CUDADeviceAttr>();
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    llvm::append_range(definitions, group);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    definitions.push_back(function);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    definitions.push_back(variable);
  }

  void HandleTagDeclDefinition(TagDecl *tag) override {
    const auto *record = dyn_cast<CXXRecordDecl>(tag);
    if (!record || isTooLarge)
      return;
    uint64_t count = 0;
    auto add = [&](QualType type) {
      count += 1 + members.lookup(type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
    };
    for (const CXXBaseSpecifier &base : record->bases())
      add(base.getType());
    for (const FieldDecl *field : record->fields())
      add(field->getType());
    members[record] = count;
    isTooLarge = count > mostMembers;
    if (!isTooLarge)
      return;
    DiagnosticsEngine &engine = tag->getASTContext().getDiagnostics();
    engine.Report(tag->getLocation(),
                  engine.getCustomDiagID(DiagnosticsEngine::Fatal,
                                         "with those of its members, this struct has more than "
                                         "kerf's limit of %0 members"))
        << mostMembers;
  }

private:
  std::vector<Decl *> &definitions;
  bool &isTooLarge;
  std::string onlyKernel;
  llvm::DenseMap<const CXXRecordDecl *, uint64_t> members;
};

} // namespace

std::unique_ptr<ASTConsumer> kerf::createConsumer(std::vector<Decl *> &definitions,
                                                  bool &isTooLarge, StringRef onlyKernel) {
  return std::make_unique<Consumer>(definitions, isTooLarge, onlyKernel);
}
