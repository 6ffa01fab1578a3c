#include "Twin.h"
#include "Divisions.h"
#include "Indices.h"
#include "Rounds.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"
#include "kerf/Support/GeneratedNames.h"
#include "kerf/Transforms/BufferIndices.h"
#include "kerf/Transforms/Combining/LaunchValues.h"
#include "kerf/Transforms/Combining/Lookahead.h"
#include "kerf/Transforms/Exits.h"

using namespace kerf;

static bool isCaptured(Operation *op) {
  return llvm::any_of(op->getUsers(), [](Operation *user) {
    return isa<LoadOp, AddressOfOp>(user) ? isCaptured(user) : user->hasAttr(marks::captured);
  });
}

/// Makes `p += offset` the declaration of a variable, if the kernel only reads `p` after that.
/// Loads through a variable that never changes can be issued early.
static void foldAdvance(ParamOp param) {
  auto updates = llvm::filter_to_vector(param->getUsers(), std::not_fn(llvm::IsaPred<LoadOp>));
  auto update = updates.size() == 1 ? dyn_cast<UpdateOp>(updates.front()) : UpdateOp();
  Block *top = param->getBlock();
  if (!update || update.getKind() != BinaryKind::Add ||
      !isa<PointerType>(param.getType().getElement()) || update->getBlock() != top ||
      !isStatement(update) || param.getReference() || isCaptured(param))
    return;
  KernelBuilder builder(param->getParentOfType<FuncOp>());
  builder.setInsertionPoint(firstOpOf(update));
  Value start = builder.load(param), offset = cloneTree(builder, update.getValue());
  VarOp copy = builder.variable(param.getName() + "_now",
                                BinaryOp::create(builder, builder.location(), start.getType(),
                                                 BinaryKind::Add, start, offset));
  copy.getPlace().setType(param.getType());
  copy.setElementSpellingAttr(param.getElementSpellingAttr());
  eraseTree(update);
  param.getPlace().replaceUsesWithIf(copy, [&](mlir::OpOperand &use) {
    return copy->isBeforeInBlock(top->findAncestorOpInBlock(*use.getOwner()));
  });
}

/// Each block starts from the arguments, so a parameter that the body changes becomes a variable in
/// it. So does an index that MSL declares as a parameter.
static void localiseParams(KernelBuilder &builder) {
  Location location = builder.location();
  for (ParamOp param : builder.kernel.getParams()) {
    Type type = param.getType().getElement();
    if (std::optional<IndexKind> kind = param.getIndex()) {
      auto vector = dyn_cast<VecType>(type);
      SmallVector<Value> axes;
      for (int axis = 0; axis < static_cast<int>(vector ? vector.getSize() : 1); ++axis) {
        Value index = IndexOp::create(builder, location, *kind,
                                      hasAxes(*kind) ? std::optional(axis) : std::nullopt);
        axes.push_back(convert(builder, location, index, scalarType(type)));
      }
      Value init = vector ? ConstructOp::create(builder, location, type, axes) : axes.front();
      param.replaceAllUsesWith(
          VarOp::create(builder, location, param.getType(), param.getName(), init).getPlace());
      param.erase();
    } else if (!param.getReference() && !isOnlyRead(param)) {
      Value init = builder.load(param);
      VarOp copy = builder.variable(param.getName() + "_now", init);
      copy.getPlace().setType(param.getType());
      copy.setElementSpellingAttr(param.getElementSpellingAttr());
      // The text of a lambda cannot change, so what it captures hides the parameter by its name.
      if (!isTranslation(param) && isCaptured(param)) {
        Value again = builder.load(copy);
        copy = cast<VarOp>(builder.clone(*copy));
        copy.setName(param.getName());
        copy.getInitMutable().assign(again);
      }
      param.getPlace().replaceAllUsesExcept(copy, init.getDefiningOp());
    }
  }
}

SmallVector<StringRef, 2> kerf::addedParams(ModuleOp module) {
  // In CUDA every kernel from MSL gets `kerf_threads`, later.
  if (sourcePlatform(module).hasRaggedBlocks && targetPlatform(module).hasRaggedBlocks)
    return {generated::threads, generated::grid};
  return {generated::grid};
}

/// Adds a parameter with the three extents of the launch that the caller asked for.
static ParamOp addExtents(KernelBuilder &builder, StringRef name) {
  FuncOp twin = builder.kernel;
  mlir::MLIRContext *context = builder.getContext();
  if (targetOf(twin).isCUDA()) {
    // An explicit instantiation names the type without the parameter.
    Type triple = isInSharedText(twin) ? Type(ForeignType::get(context, "dim3", 12, 4))
                                       : VecType::get(context, uintType(context), 3, true);
    return ParamOp::create(builder, builder.location(), RefType::get(triple, privateSpace(twin)),
                           name);
  }
  Type triple = VecType::get(context, uintType(context), 3, false);
  auto param = ParamOp::create(builder, builder.location(),
                               RefType::get(triple, Space::Constant, /*isConst=*/true), name);
  param.setReference(true);
  param.setBinding(lowestFreeBuffer(twin));
  return param;
}

/// Metal's own size of the grid is that of the real launch.
static void readGridSizeFrom(ParamOp threads) {
  threads->getParentOp()->walk([&](IndexOp op) {
    if (op.getKind() != IndexKind::GridSize)
      return;
    OpBuilder builder(op);
    Value extent =
        SwizzleOp::create(builder, op.getLoc(), threads, static_cast<int32_t>(*op.getAxis()));
    replaceTree(op, LoadOp::create(builder, op.getLoc(), extent));
  });
}

/// The name by which the host finds the twin `name` of `kernel`.
static std::string hostNameOf(FuncOp kernel, StringRef name) {
  StringRef host = *kernel.getHostName();
  if (!isTranslation(kernel))
    return (host + name.drop_front(kernel.getSourceName().size())).str();
  return (host.take_front(host.rfind(':') + 1) + name).str();
}

FuncOp kerf::copyKernel(FuncOp kernel, StringRef name, mlir::SymbolTable &symbols,
                        mlir::IRMapping &copies) {
  FuncOp copy = copyFunction(kernel, name, symbols, copies);
  marks::twinOf.set(copy, mlir::FlatSymbolRefAttr::get(kernel));
  copy.removeGridAttr();
  copy.removeVerdictAttr();
  if (copy.getHostName())
    copy.setHostName(hostNameOf(kernel, name));
  return copy;
}

/// Declares the grid that the caller asked for.
static Value declareGrid(KernelBuilder &builder, ParamOp asked, bool teams) {
  SmallVector<Value> operands{builder.load(asked)};
  if (!targetPlatform(builder.kernel).hasAmbientThread)
    for (IndexKind kind :
         {IndexKind::Block, IndexKind::GridDim, IndexKind::Thread, IndexKind::BlockDim})
      operands.push_back(IndexOp::create(builder, builder.location(), kind, 0));
  return builder.constant("grid", builder.call(teams ? Helper::TeamGrid : Helper::AskedGrid,
                                               operands, builder.named("kerf_extent")));
}

static Value buildCourse(KernelBuilder &builder, const Plan &plan, Value all,
                         mlir::IRMapping &copied) {
  Type type = builder.named("kerf_course");
  const Site *site = plan.walk.periodic ? &plan.sites[*plan.walk.periodic] : nullptr;
  std::optional<Period> period = site ? periodOf(site->op, site->path) : std::nullopt;
  if (!period || !period->modulus)
    return plan.walk.course ? builder.call(Helper::Along, builder.number(plan.walk.course), type)
                            : builder.call(Helper::AnyCourse, {}, type);

  Location location = builder.location();
  SmallVector<Value> factors(ArrayRef(period->divisors));
  factors.push_back(period->modulus);
  for (Value factor : factors)
    eraseTree(copyLaunchValues(builder, factor, copied).front().getDefiningOp());
  auto copy = [&](Value factor) { return copyLaunchValues(builder, factor, copied).front(); };
  Value grid = builder.load(all), run;
  if (period->countsBlocks)
    run = IndexOp::create(builder, location, IndexKind::BlockDim, 0);
  bool isProduct = period->countsBlocks + period->divisors.size() > 1;
  for (Value divisor : period->divisors) {
    Value factor = isProduct
                       ? convert(builder, location, copy(divisor), uintType(builder.getContext()))
                       : copy(divisor);
    run = run ? BinaryOp::create(builder, location, BinaryKind::Mul, run, factor) : factor;
  }
  return builder.call(Helper::ByPeriod,
                      {grid, run ? run : builder.number(1), copy(period->modulus)}, type);
}

/// Declares what the helper that finds a thread's spot needs besides the walk; null if nothing.
static Value declareLayout(KernelBuilder &builder, const Plan &plan, Value all,
                           mlir::IRMapping &copied) {
  if (plan.walk.deals(Dealing::Spread))
    return declareDivisor(builder, "rounds",
                          loadMember(builder, builder.location(), all, "rounds"));
  if (!plan.walk.neighbours)
    return {};
  Value width = plan.walk.inRows ? rowWidthOf(plan.sites.front().op) : Value();
  return builder.constant(
      "row_width",
      width ? convert(builder, builder.location(), copyLaunchValues(builder, width, copied).front(),
                      uintType(builder.getContext()))
            : ConstantOp::create(builder, builder.location(), intType(builder.getContext()), 0));
}

/// The atomics of a closing that has been set aside stay as they are, since they run once.
static void leaveSitesToTail(Plan &plan) {
  for (Site &site : plan.sites)
    if (!plan.kernel->isAncestor(site.path.empty() ? site.op : site.path.front()))
      site.strategy = Strategy::Plain;
}

Twin kerf::addTwin(const Plan &original, const std::optional<Tail> &tail, StringRef name,
                   Effort effort, Patcher &patcher, mlir::SymbolTable &symbols) {
  markSteadyReads(*original.accesses);
  mlir::IRMapping copies, copied;
  FuncOp twin = copyKernel(original.kernel, name, symbols, copies);
  unmarkSteadyReads(original.kernel);
  Counterparts counterparts(symbols);
  Plan plan = transferPlan(original, twin, counterparts);
  KernelBuilder builder(twin);
  if (plan.walk.teams)
    mark(twin, marks::teams);
  markRounds(twin, original.walk.dealings);

  mlir::Block *top = twin.getBody();
  builder.setInsertionPoint(top, twin.getFirstStatement());
  ParamOp asked;
  for (StringRef added : addedParams(twin->getParentOfType<ModuleOp>()))
    asked = addExtents(builder, added);
  // There is nothing to walk if one thread can act for the whole grid.
  if (plan.threadsAreAlike()) {
    patcher.apply(Rewrite(plan, symbols).patches());
    unmarkSteadyReads(twin);
    return {twin, 1};
  }
  // The shared variables that open the kernel stay there, so that all copies of the body have them.
  llvm::for_each(twin.getParams(), foldAdvance);
  builder.setInsertionPoint(top, afterOpeningShared(twin));
  localiseParams(builder);
  builder.setInsertionPoint(top, afterOpeningShared(twin));
  // All that is built here goes before this, which no rewrite of the body erases.
  Operation *bodyStart = ScopeOp::create(builder, builder.location());
  builder.setInsertionPoint(bodyStart);

  Value grid = declareGrid(builder, asked, plan.walk.teams);
  std::optional<TailMover> mover;
  if (tail) {
    mover.emplace(*tail, copies, plan.holders.front().typeSpelling);
    plan.holders.clear();
    plan.walk = {plan.walk.axes};
  }
  Rewrite rewrite(plan, symbols);
  rewrite.begin(builder, grid);
  // What stands up to here is about the real launch.
  Operation *prologue = bodyStart->getPrevNode();
  Value all = grid;
  for (Dealing dealing : plan.walk.dealings)
    all = builder.constant(dealing.way == Dealing::Cover ? "covering" : "all",
                           buildDealtGrid(builder, dealing, all, copied));
  Value course = builder.constant("course", buildCourse(builder, plan, all, copied));
  Value layout = declareLayout(builder, plan, all, copied);
  SmallVector<Operation *> divisions;
  if (effort.rewritesExpressions)
    divisions = prepareDivisions(builder, copied);
  Operation *beforeWalk = bodyStart->getPrevNode();
  Batch batch(builder, plan, all, course, layout, symbols);
  bodyStart->erase();

  for (Dealing dealing : plan.walk.dealings) {
    SmallVector<Operation *> stores;
    for (const Access &access : plan.accesses->accesses)
      if (access.writes())
        stores.push_back(copies.lookup(
            access.path.empty() ? access.op : CallOp(access.path.front()).getOperation()));
    keepOneRound(dealing, batch.spot(), stores);
  }
  if (mover) {
    builder.setInsertionPointAfter(beforeWalk);
    mover->open(builder, copied);
    leaveSitesToTail(plan);
  }
  // Patches come first, since removing returns may erase unreachable ops that they name.
  patcher.apply(rewrite.patches(batch.counter()));
  removeReturns(twin, batch.spot());
  if (hasRaggedEdge(twin, /*coarse=*/true))
    guardRaggedEdge(twin, batch.spot());
  replaceIndices(plan, prologue, batch.spot(), grid, patcher, symbols);
  if (ParamOp threads = paramNamed(twin, generated::threads))
    readGridSizeFrom(threads);

  unsigned size = batch.buildWalk(rewrite, divisions, /*isSynchronised=*/!tail, effort);
  // Unrolling must not take the registers that a full complement of teams needs, or of the threads
  // that hide the waits of exact sums.
  if ((plan.walk.teams || (plan.uses(Strategy::Exact) && targetOf(twin).isCUDA())) && size > 1 &&
      !twin.getMaxThreads())
    twin.setMaxThreads(targetPlatform(twin).blockThreads);
  builder.setInsertionPointToEnd(top);
  rewrite.commit(builder);
  if (mover)
    mover->close(builder);
  unmarkSteadyReads(twin);
  return {twin, size};
}
