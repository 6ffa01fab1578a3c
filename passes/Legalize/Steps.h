// The steps of kerf-legalize-msl and kerf-legalize-cuda.

#ifndef KERF_PASSES_LEGALIZE_STEPS_H
#define KERF_PASSES_LEGALIZE_STEPS_H

#include "kerf/Analysis/CallGraph.h"
#include "kerf/Dialect/Diagnostics.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"
#include "kerf/Transforms/Threading.h"

namespace kerf::legalize {

/// A module, with the functions that its kernels reach and the calls of each.
class Program {
public:
  explicit Program(ModuleOp module);

  /// The ops of one kind in those functions.
  template <typename OpType> SmallVector<OpType> all() {
    SmallVector<OpType> ops;
    for (FuncOp function : functions)
      function.walk([&](OpType op) { ops.push_back(op); });
    return ops;
  }

  ModuleOp module;
  mlir::SymbolTable symbols;
  Reporter reporter;
  /// With callees before their callers.
  SmallVector<FuncOp> functions;
  CallGraph calls{symbols};
  ParameterThreader params{calls};
};

/// Whether it is a function or a barrier of the warp.
bool actsOnWarp(Operation *op);

// Both languages.
/// Removes the twins of an earlier run, which suit only the launches of their own language.
void dropTwins(ModuleOp module);
void reportUntranslatable(Program &program);
/// Puts the members where the target language does by itself.
void layOutNaturally(StructOp record, Program &program);
void keepLayouts(Program &program);
/// An argument buffer cannot hold a union. One whose members all have one type needs only the
/// first.
void collapseUnions(Program &program);
/// Spells out the compound assignments that mix a 16-bit float with another type.
void expandMixedUpdates(Program &program);

// MSL.
void foldGridIndices(Program &program);
/// Gives each of CUDA's shuffles the lane of the caller as a first argument.
void passLanesToShuffles(Program &program);
void passIndicesAsParams(Program &program);
void bindValueParams(Program &program);
/// Moves the parameters for which no buffer index is left into one argument buffer.
void gatherArguments(Program &program);
/// Gives each vote of a whole block a counter in threadgroup memory as a first argument.
void addVoteCounters(Program &program);
void hoistSharedVariables(Program &program);
void avoidComponentReferences(Program &program);
/// Numbers the overloads of a kernel, since a Metal library has one function of each name.
void separateOverloads(Program &program);
/// Makes device memory coherent if a kernel has a fence for the whole device.
void makeCoherent(Program &program);
/// Takes `mem_device` from the barriers that have nothing in device memory to wait for.
void narrowBarriers(Program &program);
/// Makes `constexpr` the functions that the values of constants call.
void keepConstantExpressions(Program &program);
void dropHostFeatures(Program &program);
void keepRemainders(Program &program);
/// A shift by the whole width leaves nothing in CUDA, and everything in MSL.
void clampShifts(Program &program);
void narrowAllDoubles(Program &program);
/// Narrows the doubles for which that changes nothing, and reports the rest.
void removeDoubles(Program &program);

// CUDA.
/// Removes the attributed parameters that the dialect does not model, where CUDA can do without.
void dropForeignParams(Program &program);
void passResourcesAsArguments(Program &program);
void computeIndices(Program &program);
void trackActiveLanes(Program &program);
void maskShifts(Program &program);
void copyVolatileObjects(Program &program);
/// A texture in CUDA has one level, so the arguments that choose one have no effect.
void dropLevelsOfDetail(Program &program);
void localizeConstants(Program &program);

} // namespace kerf::legalize

#endif // KERF_PASSES_LEGALIZE_STEPS_H
