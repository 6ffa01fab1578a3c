#include "Steps.h"
#include "mlir/Pass/Pass.h"

namespace kerf {
#define GEN_PASS_DEF_NARROWDOUBLES
#define GEN_PASS_DEF_LEGALIZEMSL
#define GEN_PASS_DEF_LEGALIZECUDA
#define GEN_PASS_DECL
#include "kerf/Passes/Legalize.h.inc"
} // namespace kerf

using namespace kerf;
using namespace kerf::legalize;

namespace {

struct NarrowDoubles : impl::NarrowDoublesBase<NarrowDoubles> {
  void runOnOperation() override {
    Program program(getOperation());
    narrowAllDoubles(program);
    if (program.reporter.failed())
      signalPassFailure();
  }
};

struct LegalizeMSL : impl::LegalizeMSLBase<LegalizeMSL> {
  void runOnOperation() override {
    bool translating = isTranslation(getOperation());
    if (translating)
      dropTwins(getOperation());
    Program program(getOperation());
    if (translating) {
      dropHostFeatures(program);
      removeDoubles(program);
      reportUntranslatable(program);
      collapseUnions(program);
      keepLayouts(program);
      expandMixedUpdates(program);
      keepRemainders(program);
      clampShifts(program);
      foldGridIndices(program);
      passLanesToShuffles(program);
      bindValueParams(program);
    }
    addVoteCounters(program);
    if (translating) {
      hoistSharedVariables(program);
      avoidComponentReferences(program);
      separateOverloads(program);
      makeCoherent(program);
      narrowBarriers(program);
      keepConstantExpressions(program);
      gatherArguments(program);
    }
    passIndicesAsParams(program);
    if (program.reporter.failed())
      signalPassFailure();
  }
};

struct LegalizeCUDA : impl::LegalizeCUDABase<LegalizeCUDA> {
  void runOnOperation() override {
    bool translating = isTranslation(getOperation());
    if (translating)
      dropTwins(getOperation());
    Program program(getOperation());
    if (translating) {
      localizeConstants(program);
      dropForeignParams(program);
      reportUntranslatable(program);
      keepLayouts(program);
      trackActiveLanes(program);
      expandMixedUpdates(program);
      maskShifts(program);
      copyVolatileObjects(program);
      dropLevelsOfDetail(program);
      passResourcesAsArguments(program);
    }
    computeIndices(program);
    if (program.reporter.failed())
      signalPassFailure();
  }
};

} // namespace
