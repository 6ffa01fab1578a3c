// kerf-combine-atomics: plans each kernel, says what the plan does, and carries it out.

#include "kerf/Dialect/Diagnostics.h"
#include "kerf/Passes.h"
#include "kerf/Transforms/Combining/EarlierRepairs.h"
#include "kerf/Transforms/Combining/Explanations.h"
#include "kerf/Transforms/Combining/Rewrite.h"

namespace kerf {
#define GEN_PASS_DEF_COMBINEATOMICS
#include "kerf/Passes/CombineAtomics.h.inc"
} // namespace kerf

using namespace kerf;

static void adviseOn(Reporter &reporter, const Plan &plan) {
  for (const Site &site : plan.sites)
    if (site.op && site.strategy > Strategy::Test && infoOf(site.taker).role != HelperRole::Exact)
      reporter.report(site.op, Diag::ContendedAtomic,
                      "threads contend for '" + site.buffer +
                          "' with one atomic for each update, which can be slow; run kerf with "
                          "--tune-atomics on this file when you build it, to combine them");
}

/// How many results the kernel holds back. A cache takes the registers of about three.
static size_t countResults(const Plan &plan) {
  size_t count = 0;
  for (const Holder &holder : plan.holders)
    count += holder.strategy == Strategy::Span    ? holder.size * (holder.sums ? 2 : 1)
             : holder.strategy == Strategy::Cache ? 3
                                                  : 1;
  return count;
}

namespace {

struct CombineAtomics : kerf::impl::CombineAtomicsBase<CombineAtomics> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    EarlierRepairs repairs(module, tuneAtomics);
    mlir::SymbolTable symbols(module);
    AccessFinder finder(module, symbols);
    Patcher patcher(module, symbols, "_combined");
    Reporter reporter(module);
    for (ArrayRef<FuncOp> kernels : kernelsByText(module)) {
      if (!hasCandidates(kernels, symbols, tuneAtomics))
        continue;
      std::vector<Plan> plans = planCombining(kernels, finder, symbols, {tuneAtomics});
      if (!advise)
        explain(reporter, plans, "");
      for (Plan &plan : plans) {
        if (advise) {
          adviseOn(reporter, plan);
          continue;
        }
        if (!plan.threadsAreAlike() &&
            llvm::any_of(plan.sites, [](Site &site) { return site.strategy != Strategy::Plain; }))
          boundRegisters(plan.kernel, kernels, finder, countResults(plan));
        combineInPlace(plan, patcher, symbols);
      }
    }
    if (reporter.failed())
      signalPassFailure();
  }
};

} // namespace
