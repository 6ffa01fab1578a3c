#include "Checks.h"
#include "kerf/Passes.h"
#include "kerf/Support/GeneratedNames.h"

namespace kerf {
#define GEN_PASS_DEF_CHECKTARGET
#include "kerf/Passes/CheckTarget.h.inc"
} // namespace kerf

using namespace kerf;

void KernelCheck::report(Operation *op, Diag diag, const Twine &text, ArrayRef<Note> notes,
                         std::optional<Severity> severity) {
  if (reporter.report(op, diag, text, notes, severity) == Severity::Error)
    kernel.raiseVerdict(Verdict::Error);
}

/// The parts of a flat table share a name up to their suffix, and are used if any one is.
static StringRef resourceName(ParamOp param) {
  auto [stem, suffix] = param.getName().rsplit('_');
  bool isPart = suffix == "data" || suffix.starts_with("offsets");
  auto isOffsets = [name = (stem + generated::offsets).str()](ParamOp other) {
    return other.getName() == name;
  };
  return isPart && llvm::any_of(param->getParentOfType<FuncOp>().getParams(), isOffsets)
             ? stem
             : param.getName();
}

static void checkUnused(ModuleOp module, Reporter &reporter) {
  // A parameter of a template is used if any instance uses it.
  llvm::MapVector<std::pair<const void *, StringRef>, ParamOp> unused;
  for (FuncOp kernel : kernelsOf(module))
    for (ParamOp param : kernel.getParams()) {
      ArgumentTable slot = tableOf(param);
      bool isPointer = isa<PointerType>(param.getType().getElement());
      bool isBuffer = slot == ArgumentTable::Buffer &&
                      (isPointer || (param.getReference() && !isTranslation(module)));
      if ((!isBuffer && slot != ArgumentTable::Texture) || param.getName().empty())
        continue;
      const void *text = kernel.getPattern() ? kernel.getPatternAttr().getAsOpaquePointer()
                                             : kernel.getOperation();
      auto [entry, isNew] = unused.try_emplace({text, resourceName(param)}, param);
      if (!param->use_empty() || isTwin(kernel))
        entry->second = nullptr;
    }
  for (auto [key, param] : unused)
    if (param)
      reporter.report(param, Diag::UnusedResource,
                      "'" + param->getParentOfType<FuncOp>().getSourceName() + "' never uses the " +
                          (tableOf(param) == ArgumentTable::Texture ? "texture '" : "buffer '") +
                          key.second + "'; it still takes memory if the host binds it");
}

static SmallVector<GlobalOp> globalsOf(ArrayRef<FuncOp> functions,
                                       const mlir::SymbolTable &symbols) {
  llvm::SetVector<GlobalOp> globals;
  for (FuncOp function : functions)
    function.walk(
        [&](GlobalRefOp ref) { globals.insert(symbols.lookup<GlobalOp>(ref.getGlobal())); });
  return llvm::to_vector(globals);
}

namespace {

struct CheckTargetPass : impl::CheckTargetBase<CheckTargetPass> {
  using Base::Base;

  SmallVector<ResourceSize> readSizes(Reporter &reporter) {
    ModuleOp module = getOperation();
    SmallVector<ResourceSize> stated;
    for (const std::string &text : sizes) {
      llvm::Expected<ResourceSize> size = parseResourceSize(text);
      if (!size) {
        reporter.refuse(module.getLoc(), Diag::InvalidInput, toString(size.takeError()));
        continue;
      }
      bool isKnown = llvm::any_of(kernelsOf(module), [&](FuncOp kernel) {
        return llvm::any_of(kernel.getParams(), [&](ParamOp p) { return describes(*size, p); });
      });
      if (!isKnown)
        reporter.report(module.getLoc(), Diag::InvalidInput,
                        "a size is given for '" + size->name + "', but no kernel takes it", {},
                        Severity::Warning);
      stated.push_back(*size);
    }
    return stated;
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    Reporter reporter(module);
    SmallVector<ResourceSize> stated = readSizes(reporter);
    std::optional<uint64_t> budget = parseBytes(memoryBudget);
    if (!budget)
      reporter.refuse(module.getLoc(), Diag::InvalidInput,
                      "cannot read the memory budget '" + memoryBudget + "'; write it like 1.5GiB");
    if (reporter.failed())
      return signalPassFailure();

    mlir::SymbolTable symbols(module);
    checkUnused(module, reporter);
    llvm::DenseMap<StringRef, SmallVector<LaunchOp>> launches;
    for (LaunchOp launch : module.getOps<LaunchOp>())
      launches[launch.getKernel()].push_back(launch);
    for (FuncOp kernel : kernelsOf(module)) {
      // A twin is held to the same limits as its kernel, which has been reported on.
      if (kernel->hasAttr(marks::twinOf))
        continue;
      SmallVector<FuncOp> functions = reachableFrom(kernel, symbols);
      KernelCheck check{kernel,
                        functions,
                        globalsOf(functions, symbols),
                        launches[kernel.getSymName()],
                        targetOf(module),
                        isTranslation(module),
                        symbols,
                        reporter};
      checkLimits(check, stated, *budget);
      if (check.target.isMSL())
        checkMetalRules(check);
      if (module->hasAttr(marks::gpuFamily))
        checkFamily(check);
      // Within a language, the author has chosen a version that has what the kernel uses.
      if (check.isTranslation)
        checkVersions(check);
    }
    if (reporter.failed())
      signalPassFailure();
  }
};

} // namespace
