// What the host code in a CUDA file tells about the launches of its kernels.

#include "HostValues.h"
#include "kerf/Support/GeneratedNames.h"

using namespace kerf;
using clang::Expr;
using clang::Stmt;

namespace {

/// The elements of a parameter pack share a name, so each is printed with its position.
struct PackPrinter : clang::PrinterHelper {
  bool handledStmt(Stmt *stmt, llvm::raw_ostream &os) override {
    const auto *reference = dyn_cast<clang::DeclRefExpr>(stmt);
    const auto *param = reference ? dyn_cast<clang::ParmVarDecl>(reference->getDecl()) : nullptr;
    const auto *owner = param ? dyn_cast<clang::FunctionDecl>(param->getDeclContext()) : nullptr;
    auto isNamesake = [&](const clang::ParmVarDecl *other) {
      return other != param && other->getDeclName() == param->getDeclName();
    };
    if (!owner || llvm::none_of(owner->parameters(), isNamesake))
      return false;
    os << param->getName() << "...[" << param->getFunctionScopeIndex() << "]";
    return true;
  }
};

} // namespace

static mlir::Attribute describeArgument(const Expr *argument, HostValues &values,
                                        clang::ASTContext &ast, mlir::Builder &builder) {
  if (std::optional<int64_t> number = values.integer(argument))
    return builder.getI64IntegerAttr(*number);
  if (argument->containsErrors() || argument->HasSideEffects(ast) ||
      argument->isNullPointerConstant(ast, Expr::NPC_ValueDependentIsNotNull))
    return builder.getUnitAttr();
  std::string written;
  llvm::raw_string_ostream stream(written);
  PackPrinter packs;
  argument->IgnoreParenCasts()->printPretty(stream, &packs, ast.getPrintingPolicy());
  return builder.getStringAttr(written);
}

static void recordLaunchText(const clang::CUDAKernelCallExpr *launch, SourceText &text,
                             Origin &origin) {
  const auto *callee = dyn_cast<clang::DeclRefExpr>(launch->getCallee()->IgnoreImpCasts());
  ArrayRef<clang::Token> after =
      callee ? text.tokensFrom(callee->getEndLoc()) : ArrayRef<clang::Token>();
  ArrayRef<clang::Token> closing = text.tokensFrom(launch->getConfig()->getRParenLoc());
  if (after.size() < 2 || closing.size() < 2)
    return;
  origin.name = text.span(callee->getLocation());
  origin.configuration = text.span({after[1].getLocation(), closing[1].getLocation()});
  for (const Expr *argument : launch->getConfig()->arguments())
    if (!argument->isDefaultArgument())
      origin.configurationArguments.push_back(text.span(argument->getSourceRange()));
}

/// Whether `tokens` go on from a kernel's name to a launch.
static bool leadsToLaunch(ArrayRef<clang::Token> tokens) {
  using namespace clang::tok;
  for (size_t at = 0; at + 1 < tokens.size() && !tokens[at].isOneOf(semi, l_brace); ++at) {
    if (tokens[at].is(lesslessless) || (tokens[at].is(lessless) && tokens[at + 1].is(less)))
      return true;
    if (tokens.front().isNot(less))
      break;
  }
  return false;
}

namespace {

/// A launch in any of its forms.
struct LaunchCall {
  const Expr *kernel = nullptr;
  /// Either these two, or a pointer to a `cudaLaunchConfig_t`.
  const Expr *grid = nullptr, *block = nullptr, *configuration = nullptr;
};

} // namespace

static LaunchCall asLaunch(const clang::CallExpr *call) {
  if (const auto *launch = dyn_cast<clang::CUDAKernelCallExpr>(call);
      launch && launch->getConfig()->getNumArgs() >= 2)
    return {call->getCallee(), launch->getConfig()->getArg(0), launch->getConfig()->getArg(1)};
  StringRef name = call->getDirectCallee() ? identifierOf(call->getDirectCallee()) : "";
  if ((name == "cudaLaunchKernel" || name == "cudaLaunchCooperativeKernel") &&
      call->getNumArgs() >= 3)
    return {call->getArg(0), call->getArg(1), call->getArg(2)};
  if ((name == "cudaLaunchKernelEx" || name == "cudaLaunchKernelExC") && call->getNumArgs() >= 2)
    return {.kernel = call->getArg(1), .configuration = call->getArg(0)};
  return {};
}

/// Whether it reads or sets a property of the kernel that it is given, and does not launch it.
static bool asksAboutKernel(const clang::CallExpr *call) {
  StringRef name = call->getDirectCallee() ? identifierOf(call->getDirectCallee()) : "";
  return name.starts_with("cudaFunc") || name.starts_with("cudaOccupancy");
}

void ModuleImporter::importLaunches(ArrayRef<const clang::FunctionDecl *> definitions) {
  OpBuilder atEnd = OpBuilder::atBlockEnd(module.getBody());
  auto kernelNamedBy = [&](const clang::Decl *decl) {
    const auto *named = dyn_cast_or_null<clang::FunctionDecl>(decl);
    FuncOp kernel = named ? functions.lookup(named->getDefinition()) : FuncOp();
    return kernel && kernel.getKernel() ? kernel : FuncOp();
  };
  bool hasIndirect = false;
  auto addIndirect = [&](FuncOp kernel, clang::SourceLocation location, ArrayRef<int64_t> grid = {},
                         ArrayRef<int64_t> block = {}) {
    hasIndirect = true;
    return LaunchOp::create(atEnd, text.position(location), kernel.getSymName(), grid, block,
                            atEnd.getArrayAttr({}), nullptr);
  };

  llvm::StringMap<SmallVector<FuncOp>> byName;
  for (FuncOp kernel : kernelsOf(module))
    byName[kernel.getSourceName()].push_back(kernel);
  // What an earlier run of kerf made of a launch is a call of `NAME_launch`.
  auto launchedBy = [&](const clang::FunctionDecl *launcher) {
    StringRef name = launcher ? identifierOf(launcher) : "";
    bool isLauncher = name.consume_back(generated::launcher) && launcher->getNumParams() >= 4 &&
                      identifierOf(launcher->getParamDecl(0)) == generated::grid;
    if (!isLauncher)
      return SmallVector<FuncOp>();
    return byName.lookup(byName.contains(name) ? name.str() : name.str() + generated::exact);
  };

  llvm::DenseSet<clang::SourceLocation> understood;
  llvm::DenseSet<const clang::CallExpr *> direct;
  llvm::DenseSet<const Expr *> queried;
  SmallVector<const clang::FunctionDecl *> callers;
  llvm::copy_if(definitions, std::back_inserter(callers), [&](const clang::FunctionDecl *function) {
    return function->getBody() && !function->isDependentContext() && launchedBy(function).empty();
  });
  std::optional<HostValues> values;
  for (const clang::FunctionDecl *definition : callers) {
    auto visit = [&](auto &self, const Stmt *stmt) -> void {
      auto add = [&](FuncOp kernel, const clang::CallExpr *call,
                     const clang::CallExpr *configuration) {
        if (!values)
          values.emplace(ast, callers);
        SmallVector<mlir::Attribute> arguments;
        // A launcher may take lengths, and finds the workspaces by itself.
        const clang::FunctionDecl *launcher =
            call == configuration ? call->getDirectCallee() : nullptr;
        for (auto [index, argument] : llvm::enumerate(call->arguments()))
          if (!launcher ||
              (index >= 4 && index < launcher->getNumParams() &&
               !identifierOf(launcher->getParamDecl(index)).starts_with(generated::length)))
            arguments.push_back(describeArgument(argument, *values, ast, atEnd));
        if (launcher)
          arguments.resize(kernel.getParams().size(), atEnd.getUnitAttr());
        const Expr *callee = call->getCallee()->IgnoreParenImpCasts();
        const auto *named = dyn_cast<clang::DeclRefExpr>(callee);
        clang::SourceLocation name = named ? named->getLocation() : callee->getExprLoc();
        understood.insert(name);
        direct.insert(call);
        return LaunchOp::create(atEnd, text.locate(name, call->getSourceRange()),
                                kernel.getSymName(), values->extents(configuration->getArg(0)),
                                values->extents(configuration->getArg(1)),
                                atEnd.getArrayAttr(arguments), nullptr);
      };
      const auto *launch = dyn_cast<clang::CUDAKernelCallExpr>(stmt);
      FuncOp kernel = launch ? kernelNamedBy(launch->getDirectCallee()) : FuncOp();
      if (kernel && launch->getConfig()->getNumArgs() >= 2) {
        recordLaunchText(launch, text,
                         *originOf(add(kernel, launch, launch->getConfig()).getLoc()));
        return;
      }
      if (const auto *call = dyn_cast<clang::CallExpr>(stmt))
        for (FuncOp launched : launchedBy(call->getDirectCallee()))
          add(launched, call, call);
      if (const auto *call = dyn_cast<clang::CallExpr>(stmt); call && asksAboutKernel(call))
        for (const Expr *argument : call->arguments())
          queried.insert(argument->IgnoreParenCasts());
      const auto *reference = dyn_cast<clang::DeclRefExpr>(stmt);
      if (FuncOp addressed = reference ? kernelNamedBy(reference->getDecl()) : FuncOp()) {
        LaunchOp use = addIndirect(addressed, reference->getLocation());
        if (queried.contains(reference)) {
          use->setLoc(text.locate(reference->getLocation()));
          originOf(use.getLoc())->name = text.span(reference->getLocation());
        }
      }
      for (const Stmt *child : stmt->children())
        if (child)
          self(self, child);
    };
    visit(visit, definition->getBody());
  }

  // A launch in host code that has errors, or in a template with no instance, is only in the
  // tokens.
  for (ArrayRef<clang::Token> rest = file.tokens(); !rest.empty();) {
    const clang::Token &token = rest.consume_front();
    if (token.isNot(clang::tok::identifier) || understood.contains(token.getLocation()))
      continue;
    auto kernels = byName.find(token.getIdentifierInfo()->getName());
    auto launches = [&](const clang::FunctionDecl *launcher) {
      return !launchedBy(launcher).empty() &&
             ast.getSourceManager().isPointWithin(token.getLocation(), launcher->getBeginLoc(),
                                                  launcher->getEndLoc());
    };
    if (kernels == byName.end() || !leadsToLaunch(rest) || llvm::any_of(definitions, launches))
      continue;
    for (FuncOp kernel : kernels->second)
      addIndirect(kernel, token.getLocation());
  }

  // A launch through a pointer adds its extents to those of the address being taken.
  if (!hasIndirect)
    return;
  if (!values)
    values.emplace(ast, callers);
  for (const clang::CallExpr *call : values->calls()) {
    LaunchCall launch = direct.contains(call) ? LaunchCall() : asLaunch(call);
    auto extents = [&](const Expr *given, StringRef member) {
      return given ? values->extents(given) : values->extents(launch.configuration, member);
    };
    values->forEachTarget(launch.kernel, [&](const clang::FunctionDecl *target) {
      if (FuncOp kernel = kernelNamedBy(target))
        addIndirect(kernel, call->getExprLoc(), extents(launch.grid, "gridDim"),
                    extents(launch.block, "blockDim"));
    });
  }
}
