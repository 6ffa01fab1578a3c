// kerf-coarsen: decides which kernels get a twin, and says why the others do not.

#include "Indices.h"
#include "Twin.h"
#include "kerf/Analysis/CallGraph.h"
#include "kerf/Dialect/Diagnostics.h"
#include "kerf/Dialect/Helpers.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"
#include "kerf/Passes.h"
#include "kerf/Support/GeneratedNames.h"
#include "kerf/Transforms/BufferIndices.h"
#include "kerf/Transforms/Combining/EarlierRepairs.h"
#include "kerf/Transforms/Combining/Explanations.h"

namespace kerf {
#define GEN_PASS_DEF_COARSEN
#include "kerf/Passes/Coarsen.h.inc"
} // namespace kerf

using namespace kerf;

/// kerf_dispatch sends a grid of no more blocks than this to the kernel itself.
static constexpr int64_t smallGrid = 256;

static bool isSmall(ArrayRef<int64_t> grid) {
  int64_t blocks = 1;
  for (int64_t extent : grid)
    blocks *= extent > 0 && extent <= smallGrid ? extent : smallGrid + 1;
  return blocks <= smallGrid;
}

/// Why a twin would not be right; empty if it would.
static StringRef obstacleToTwin(const Plan &plan, bool hasTail, const mlir::SymbolTable &symbols) {
  FuncOp kernel = plan.kernel;
  if (plan.accesses->hasUnanalysedParts || reachesOp(kernel, symbols, llvm::IsaPred<OpaqueOp>))
    return "part of it was not analysed";
  if (kernel->hasAttr(marks::specialization))
    return "it is an explicit specialisation";
  // Nothing follows a tail, so no thread waits that had left in the kernel.
  if (hasTail ? hasRaggedEdge(kernel, /*coarse=*/true)
              : !canGatherBlock(kernel, *plan.accesses, /*coarse=*/true))
    return "some threads may leave before a barrier or a warp function";

  if (plan.isRigid)
    return "the instances of the template do not have the same statements";
  if (StringRef obstacle = obstacleToIndices(kernel, symbols); !obstacle.empty())
    return obstacle;
  auto module = kernel->getParentOfType<ModuleOp>();
  unsigned limit = targetPlatform(module).buffers;
  if (!limit)
    return {};
  size_t buffers = addedParams(module).size();
  for (ParamOp param : kernel.getParams()) {
    if (param.getForeignAttribute() && !param.getBinding() && !param->use_empty())
      return "a parameter may depend on the launch in a way that kerf does not model";
    buffers += takesBufferIndex(param) ? 1 : 0;
  }
  if (buffers > limit)
    return "no buffer index is free for the size of the grid";
  return {};
}

/// Why a twin would be no faster; empty if it would.
static StringRef obstacleToGain(const Plan &plan, ArrayRef<LaunchOp> launches) {
  FuncOp kernel = plan.kernel;
  if (plan.hasPlacePerBlock)
    return "each block has a place of its own to update";
  auto lasts = [](const Holder &holder) {
    return holder.strategy != Strategy::Exact && holder.release != Release::EachRound &&
           holder.release != Release::EachBlock;
  };
  if (llvm::none_of(plan.holders, lasts) && !plan.walk.deals(Dealing::Spread) &&
      !plan.threadsAreAlike())
    return "none of its updates can be held back from one block to the next";
  bool small = kernel.getGrid()
                   ? isSmall(*kernel.getGrid())
                   : !launches.empty() && !kernel.getExported() &&
                         llvm::all_of(launches, [](LaunchOp launch) {
                           return launch.getGrid().size() == 3 && isSmall(launch.getGrid());
                         });
  return small && plan.walk.dealings.empty() ? "it is only launched on small grids" : "";
}

/// Whether combining would only cost a small launch time. It still pays there for updates in a
/// loop, and for those of one place that nvcc does not join in the warp by itself.
static bool isFastestPlain(const Plan &plan, FuncOp twin) {
  // The launcher counts the rounds of a dealt loop as more threads.
  size_t counted = marks::rounds.of(twin) ? plan.walk.dealings.size() : 0;
  auto repeats = [&](const Access &access) {
    return access.loops > counted && isa<AtomicOp>(access.op);
  };
  auto isShared = [](const Buffer &buffer) { return buffer.space == Space::Threadgroup; };
  auto contends = [](const Holder &holder) {
    return (holder.strategy == Strategy::Fixed || holder.together) &&
           !(holder.type.isInteger(32) && holder.operation == Helper::Sum);
  };
  return llvm::none_of(plan.accesses->accesses, repeats) &&
         llvm::none_of(plan.accesses->buffers, isShared) && llvm::none_of(plan.holders, contends);
}

/// What kerf has written in a twin, in enough detail to tell whether two instances came out alike.
static std::string outline(Twin twin) {
  std::string text = std::to_string(twin.blocks);
  twin.kernel.walk([&](Operation *op) {
    if (auto helper = dyn_cast<HelperOp>(op))
      text += helper.getName();
    else if (isStatement(op) && (isVariable(op) || op->getNumRegions() > 0))
      text += isVariable(op) ? variableName(op) : op->getName().getStringRef();
  });
  return text;
}

namespace {

class Coarsener {
public:
  explicit Coarsener(ModuleOp module)
      : module(module), symbols(module), finder(module, symbols),
        patcher(module, symbols, generated::twin), reporter(module) {
    for (FuncOp kernel : kernelsOf(module))
      if (isTwin(kernel))
        twinned.insert(kernel.getSourceName().rsplit(generated::twin).first);
  }

  bool run(bool tuneAtomics) {
    for (ArrayRef<FuncOp> kernels : kernelsByText(module)) {
      if (!hasCandidates(kernels, symbols, tuneAtomics))
        continue;
      bool remaps =
          llvm::all_of(kernels, [&](FuncOp kernel) { return canRemapThreads(kernel, symbols); });
      std::vector<Plan> plans =
          planCombining(kernels, finder, symbols, {tuneAtomics, /*coarse=*/true, remaps});
      if (plans.front().sites.empty())
        continue;
      FuncOp first = kernels.front();
      auto tails =
          llvm::map_to_vector(plans, [&](const Plan &plan) { return findTail(plan, symbols); });
      // A tail joins the author's values in another order than the kernel does.
      if (llvm::any_of(tails, std::logical_not()) || first->hasAttr(marks::exact))
        tails.assign(tails.size(), std::nullopt);
      StringRef obstacle = findObstacle(plans, tails.front().has_value());
      if (obstacle.empty())
        obstacle = coarsen(kernels, plans, tails);
      if (!obstacle.empty())
        reporter.report(first, Diag::Pass,
                        "'" + first.getSourceName() + "' gets no coarsened twin: " + obstacle);
    }
    return !reporter.failed();
  }

private:
  StringRef findObstacle(ArrayRef<Plan> plans, bool hasTail) {
    if (twinned.contains(FuncOp(plans.front().kernel).getSourceName()))
      return "it has one already";
    for (const Plan &plan : plans)
      for (StringRef obstacle : {obstacleToTwin(plan, hasTail, symbols),
                                 obstacleToGain(plan, finder.launchesOf(plan.kernel))})
        if (!obstacle.empty())
          return obstacle;
    return {};
  }

  /// Twins that are one text, with as much effort as allows that; or none.
  SmallVector<Twin> addTwins(ArrayRef<Plan> plans, ArrayRef<std::optional<Tail>> tails,
                             StringRef name) {
    for (Effort effort;;) {
      SmallVector<Twin> twins;
      for (auto [plan, tail] : llvm::zip(plans, tails))
        twins.push_back(addTwin(plan, tail, name, effort, patcher, symbols));
      if (llvm::all_equal(llvm::map_to_vector(twins, outline)))
        return twins;
      Effort less = effort;
      for (Twin twin : twins) {
        less.mostBlocks = std::min(less.mostBlocks, twin.blocks);
        symbols.erase(twin.kernel);
      }
      if (!effort.rewritesExpressions)
        return {};
      less.rewritesExpressions = less.mostBlocks < effort.mostBlocks;
      effort = less;
    }
  }

  /// Returns why the twins were taken back; empty if they stand.
  StringRef coarsen(ArrayRef<FuncOp> kernels, ArrayRef<Plan> plans,
                    ArrayRef<std::optional<Tail>> tails) {
    FuncOp first = kernels.front();
    // Without host code, the bindings choose between the two.
    StringRef launcher = targetPlatform(module).hasHostCode
                             ? patcher.copier.nameBeside(first, generated::launcher)
                             : "";

    SmallVector<Twin> twins =
        addTwins(plans, tails, patcher.copier.nameBeside(first, generated::twin));
    if (twins.empty())
      return "no one text would suit every instance of the template";
    bool wantsPlain = !launcher.empty() && llvm::all_of(plans, [&](const Plan &plan) {
      return !plan.uses(Strategy::Exact) && !plan.threadsAreAlike() &&
             isFastestPlain(plan, twins.front().kernel);
    });
    for (auto [kernel, twin] : llvm::zip(kernels, twins)) {
      if (!launcher.empty())
        marks::launcher.set(twin.kernel, mlir::StringAttr::get(module.getContext(), launcher));
      if (!wantsPlain)
        continue;
      mlir::IRMapping copies;
      FuncOp copy =
          copyKernel(kernel, patcher.copier.nameBeside(first, generated::plain), symbols, copies);
      boundRegisters(copy, kernels, finder, /*holders=*/0);
      marks::plain.set(twin.kernel, mlir::FlatSymbolRefAttr::get(copy));
    }
    for (FuncOp kernel : kernels)
      for (LaunchOp launch : finder.launchesOf(kernel))
        if (!launcher.empty() && launch.getArguments().size() == kernel.getParams().size())
          launch.setLauncher(launcher);
    unsigned size = twins.front().blocks;
    reporter.report(
        first, Diag::Pass,
        "'" + first.getSourceName() + "' gets a coarsened twin that takes " +
            (plans.front().threadsAreAlike() ? "all blocks"
             : size == 1                     ? "1 block"
                                             : std::to_string(size) + " blocks") +
            " at a time" +
            (tails.front()
                 ? ", and joins the values of all its blocks in shared memory or the warp only once"
                 : describeWalk(plans.front().walk)) +
            "; launch it with " +
            (launcher.empty() ? Twine("the host bindings") : "'" + launcher + "'"));
    if (!tails.front())
      explain(reporter, plans, "in the twin, ");
    return {};
  }

  ModuleOp module;
  mlir::SymbolTable symbols;
  AccessFinder finder;
  Patcher patcher;
  Reporter reporter;
  /// The kernels to which an earlier run gave twins.
  llvm::StringSet<> twinned;
};

struct Coarsen : kerf::impl::CoarsenBase<Coarsen> {
  using Base::Base;

  void runOnOperation() override {
    EarlierRepairs repairs(getOperation(), tuneAtomics);
    if (!Coarsener(getOperation()).run(tuneAtomics))
      signalPassFailure();
  }
};

} // namespace
