// The order in which the passes run.

#include "kerf/Dialect/Diagnostics.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Requirements.h"
#include "kerf/Passes.h"
#include "kerf/Transforms/Verdicts.h"
#include "mlir/Pass/PassManager.h"

namespace kerf {
#define GEN_PASS_DEF_PIPELINE
#include "kerf/Passes/Pipeline.h.inc"
} // namespace kerf

using namespace kerf;

/// Whether what the source keeps anywhere must become an argument, in a space that is named.
static bool gainsAddressSpaces(ModuleOp module) {
  return targetPlatform(module).hasAddressSpaces && isTranslation(module);
}

namespace {

class PipelinePass : public impl::PipelineBase<PipelinePass> {
public:
  using Base::Base;

  void runOnOperation() override {
    if (level > 2) {
      getOperation().emitError("level must be 0, 1 or 2");
      return signalPassFailure();
    }
    if (!compile(getOperation()))
      return signalPassFailure();
    // The passes within have verified the module, and dropped the analyses that they outdated.
    markAllAnalysesPreserved();
  }

private:
  /// Runs those of `passes` that are not null, on the module or on a copy of a part of it.
  template <typename... Passes> bool run(ModuleOp module, Passes... passes) {
    mlir::PassManager manager(&getContext(), ModuleOp::getOperationName());
    ((passes ? manager.addPass(std::move(passes)) : void()), ...);
    return succeeded(module == getOperation() ? runPipeline(manager, module) : manager.run(module));
  }

  bool prepareTranslation(ModuleOp module) {
    bool binds = gainsAddressSpaces(module);
    return run(module, createSequenceOperands(), binds ? createBindTextures() : nullptr,
               binds && narrowDoubles ? createNarrowDoubles() : nullptr);
  }

  /// An error in one kernel does not keep these from the others. They share one analysis of races.
  bool checkAndRepair(ModuleOp module) {
    DiagnosticLog log(&getContext());
    WarningPolicy policy = WarningPolicy::of(module);
    // A user who lets races pass gets them as they were written.
    bool mends = repairRaces && !checkOnly && !policy.disabled.contains(Diag::DataRace) &&
                 !policy.demoted.contains(Diag::DataRace);
    run(module, createCheckPointers());
    run(module, createInlineAccessors({.promote = promote}),
        mends ? createPackBestValues({.promote = promote}) : nullptr,
        mends ? createInsertBarriers({.promote = promote}) : nullptr,
        createCheckRaces({.promote = promote, .keepGoing = true}),
        createPromoteAtomics(
            {.promote = promote, .inPlace = inPlace || checkOnly, .plainPaths = !deterministic}));
    log.blame(module);
    return log.errors == 0;
  }

  bool layOutMemory(ModuleOp module) {
    bool sound = !gainsAddressSpaces(module) || run(module, createBindGlobals());
    return run(module, createFlattenPointers({flatten, offsetBits, inPlace})) && sound;
  }

  /// It reports on all kernels, even if some are not `sound`.
  bool planExactSums(ModuleOp module, bool sound) {
    return (!deterministic || run(module, createPlanExactSums({checkOnly || !sound}))) && sound;
  }

  bool optimise(ModuleOp module) {
    bool combines = mayUseFamily(module, family::reductions);
    return run(module, combines && level >= 2 ? createCoarsen({tuneAtomics}) : nullptr,
               combines && !checkOnly ? createCombineAtomics({tuneAtomics, /*advise=*/level == 0})
                                      : nullptr,
               deterministic ? createFinishExactSums() : nullptr);
  }

  bool legalise(ModuleOp module) {
    return run(module, gainsAddressSpaces(module) ? createInferAddressSpaces() : nullptr,
               createLegalizeAtomics(),
               targetOf(module).isMSL() ? createLegalizeMSL() : createLegalizeCUDA(),
               createCheckTarget({llvm::to_vector(sizes), memoryBudget}));
  }

  /// It reports nothing. Where all kernels pass, that spares trying each by itself.
  bool wouldLegalise(ModuleOp module) {
    mlir::ScopedDiagnosticHandler quiet(&getContext(),
                                        [](mlir::Diagnostic &) { return mlir::success(); });
    return legalise(module);
  }

  bool compile(ModuleOp module) {
    DiagnosticLog log(&getContext());
    // For a kernel by itself, after the module has failed. No output is made, so only errors
    // matter.
    auto finishAlone = [&](ModuleOp part) {
      log.filter = DiagnosticLog::Filter::NewErrors;
      unsigned errors = log.errors;
      return (layOutMemory(part) && legalise(part)) || log.errors == errors;
    };
    mlir::OwningOpRef<ModuleOp> before = isTranslation(module) ? module.clone() : nullptr;
    if (before && !prepareTranslation(module)) {
      judgeApart(module, *before, [&](ModuleOp part) {
        log.filter = DiagnosticLog::Filter::New;
        return prepareTranslation(part) && (!checkAndRepair(part) || finishAlone(part));
      });
      return false;
    }
    bool sound = checkAndRepair(module);
    before = module.clone();
    bool isLaidOut = layOutMemory(module);
    if (isLaidOut && planExactSums(module, sound) && optimise(module) && legalise(module))
      return true;
    if (sound || !isLaidOut || !wouldLegalise(module))
      judgeApart(module, *before, finishAlone);
    return false;
  }
};

} // namespace
