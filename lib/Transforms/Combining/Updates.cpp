// Replaces one atomic by the call of the helper that its site's strategy has.

#include "kerf/Analysis/CountedLoops.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"
#include "kerf/Support/GeneratedNames.h"
#include "kerf/Transforms/Combining/Rewrite.h"
#include "kerf/Transforms/Temporaries.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kerf;

static Helper helperOf(const Site &site) {
  switch (site.strategy) {
  case Strategy::Test:
    return Helper::AccumulateNow;
  case Strategy::Together:
    return Helper::AccumulateTogether;
  case Strategy::Pairs:
  case Strategy::Cache:
    return site.taker == Helper::AddExactly ? site.taker : Helper::AccumulateInto;
  case Strategy::Once:
    return Helper::AddForAll;
  case Strategy::Fixed:
    return Helper::Accumulate;
  case Strategy::Span:
  case Strategy::Exact:
    return site.taker;
  case Strategy::Table:
    return Helper::AccumulateTable;
  case Strategy::Slots:
    return Helper::TakeSlots;
  default:
    return Helper::AccumulateWarp;
  }
}

/// Makes `place -= value` an addition.
static void negateOperand(AtomicOp op) {
  bool needsCast = negationNeedsCast(op);
  Value written = skipImplicitCasts(op.getValue());
  while (op.getValue() != written) {
    auto conversion = op.getValue().getDefiningOp<CastOp>();
    op.getValueMutable().assign(conversion.getOperand());
    conversion.erase();
  }
  wrapTree(written, [&](OpBuilder &builder) {
    Type place = op.getPointer().getType().getElement();
    Value operand = !needsCast
                        ? written
                        : convert(builder, op.getLoc(), written,
                                  isa<VecType>(written.getType()) ? place : componentType(op));
    return UnaryOp::create(builder, op.getLoc(), operand.getType(), UnaryKind::Minus, operand);
  });
}

/// A slot must be a constant for its span to stay in registers.
static void unroll(LoopOp loop) {
  if (!loop.getUnroll())
    loop.setUnroll(0);
}

namespace {

class UpdateWriter {
public:
  /// `variables` are the site's holders, and then those that its slot is made of. `originals` are
  /// its short loops, as they were before any patch.
  UpdateWriter(const Site &site, ArrayRef<CountedLoop> originals, Operation *op,
               ArrayRef<Value> variables)
      : site(site), originals(originals), op(op),
        holders(variables.take_front(site.holders.size())),
        counters(variables.drop_front(site.holders.size())), builder(op), location(op->getLoc()) {}

  void run() {
    auto atomic = dyn_cast<AtomicOp>(op);
    if (helperOf(site) == Helper::Offer)
      return offer();
    if (atomic.getKind() == AtomicKind::Sub)
      negateOperand(atomic);
    if (site.strategy == Strategy::Once)
      return addForAll(atomic);
    if (auto vector = dyn_cast<VecType>(atomic.getPointer().getType().getElement()))
      return callForComponents(atomic, vector);
    builder.setInsertionPoint(firstOpOf(op));
    Value state = stateFor(0);
    builder.setInsertionPoint(op);
    replaceTree(op,
                call(site.strategy == Strategy::Slots || !op->use_empty() ? atomic.getType()
                                                                          : builder.getNoneType(),
                     state, atomic.getPointer(), 0, [&] { return atomic.getValue(); }));
  }

private:
  Value stateFor(unsigned lane) {
    return holders.empty() ? buildOperation(builder, location, *site.operation)
                           : holders[holders.size() > 1 ? lane : 0];
  }

  Value call(Type result, Value state, Value pointer, unsigned lane,
             llvm::function_ref<Value()> operand) {
    SmallVector<Value> operands{state, pointer};
    if (site.strategy == Strategy::Span)
      operands.push_back(buildSlot(lane));
    operands.push_back(operand());
    return HelperOp::create(builder, location, result, helperOf(site), operands);
  }

  Value number(int64_t value) {
    return ConstantOp::create(builder, kernelLocation(), intType(builder.getContext()), value);
  }
  Location kernelLocation() { return op->getParentOfType<FuncOp>().getLoc(); }
  Value apply(BinaryKind kind, Value lhs, Value rhs) {
    return BinaryOp::create(builder, kernelLocation(), kind, lhs, rhs);
  }
  Value asInt(Value value) {
    return convert(builder, kernelLocation(), value, intType(builder.getContext()));
  }

  Value buildSlot(unsigned lane) {
    if (site.reason == Reason::Rows)
      return LoadOp::create(builder, kernelLocation(), counters.front());
    int64_t constant = site.slot + lane;
    Value slot;
    ArrayRef<Value> passed = counters;
    for (auto [loop, counted] : llvm::zip(site.slotLoops, originals)) {
      bool isOwn = loop.calls == site.path.size();
      LoopOp own = isOwn ? ownCopyOf(loop.op) : loop.op;
      CountedLoop here = own == loop.op ? counted : *asCounted(own);
      Value round = asInt(LoadOp::create(builder, kernelLocation(),
                                         isOwn ? here.counter.getPlace() : passed.consume_front()));
      if (std::optional<int64_t> start = constantInteger(here.start()))
        constant -= *start * *loop.stride;
      else
        round = apply(BinaryKind::Sub, round,
                      asInt(cloneTree(builder, skipImplicitCasts(here.start()))));
      if (*loop.stride != 1)
        round = apply(BinaryKind::Mul, round, number(*loop.stride));
      slot = slot ? apply(BinaryKind::Add, slot, round) : round;
      unroll(own);
    }
    return !slot      ? number(constant)
           : constant ? apply(constant > 0 ? BinaryKind::Add : BinaryKind::Sub, slot,
                              number(std::abs(constant)))
                      : slot;
  }

  /// The loop around `op` that stands for `loop`, which is around the site's op.
  LoopOp ownCopyOf(LoopOp loop) {
    auto own = op->getParentOfType<LoopOp>();
    for (auto each = site.op->getParentOfType<LoopOp>(); each != loop;
         each = each->getParentOfType<LoopOp>())
      own = own->getParentOfType<LoopOp>();
    return own;
  }

  /// The helper is given extents whose product is the number of threads that were asked for.
  void addForAll(AtomicOp atomic) {
    auto kernel = op->getParentOfType<FuncOp>();
    SmallVector<Value> operands{atomic.getPointer(), atomic.getValue()};
    auto addIndex = [&](IndexKind kind) {
      operands.push_back(IndexOp::create(builder, kernelLocation(), kind));
    };
    if (!targetPlatform(kernel).hasAmbientThread)
      addIndex(IndexKind::GridPosition);
    bool countsThreads = sourcePlatform(kernel).hasRaggedBlocks;
    if (ParamOp asked = paramNamed(kernel, countsThreads ? generated::threads : generated::grid))
      operands.push_back(LoadOp::create(builder, kernelLocation(), asked));
    else
      addIndex(countsThreads ? IndexKind::GridSize : IndexKind::GridDim);
    if (!countsThreads)
      addIndex(IndexKind::BlockDim);
    replaceTree(op, HelperOp::create(builder, location, builder.getNoneType(), Helper::AddForAll,
                                     operands));
  }

  /// The author's call stays, for the types that the helper declines.
  void offer() {
    builder.setInsertionPoint(firstOpOf(op));
    Value taken =
        call(builder.getI1Type(), holders.front(), cloneTree(builder, op->getOperand(0)), 0, [&] {
          return loadIfPlace(builder, location, cloneTree(builder, writtenOperand(op)));
        });
    Value declined =
        UnaryOp::create(builder, kernelLocation(), taken.getType(), UnaryKind::Not, taken);
    Block &otherwise = IfOp::create(builder, kernelLocation(), declined).getThenRegion().front();
    moveTree(op, &otherwise, otherwise.end());
  }

  void callForComponents(AtomicOp atomic, VecType vector) {
    auto scope = ScopeOp::create(builder, location);
    builder.setInsertionPointToEnd(scope.getBody());
    auto declare = [&](StringRef name, Value init) -> Value {
      return declareVariable(builder, location, name, init.getType(), init);
    };
    Value operand = declare("operand", cloneTree(builder, atomic.getValue()));
    auto scalars =
        PointerType::get(atomic.getPointer().getType().getPlace().with(vector.getElement()));
    Value first =
        declare("components", CastOp::create(builder, location, scalars, CastKind::Reinterpret,
                                             cloneTree(builder, atomic.getPointer())));
    for (int32_t lane = 0; lane < static_cast<int32_t>(vector.getSize()); ++lane) {
      Value state = stateFor(lane), base = LoadOp::create(builder, location, first);
      Value pointer =
          addressOf(builder, location, SubscriptOp::create(builder, location, base, number(lane)));
      call(builder.getNoneType(), state, pointer, lane, [&]() -> Value {
        Value part = isa<VecType>(valueType(operand.getType()))
                         ? SwizzleOp::create(builder, location, operand, ArrayRef(lane))
                         : operand;
        return LoadOp::create(builder, location, part);
      });
    }
    eraseTree(op);
  }

  const Site &site;
  ArrayRef<CountedLoop> originals;
  Operation *op;
  ArrayRef<Value> holders, counters;
  OpBuilder builder;
  Location location;
};

} // namespace

Patch kerf::patchFor(const Site &site, SmallVector<Value, 2> holders, Value neighbour) {
  std::string key = helperName(helperOf(site)).str() + " " + std::to_string(site.slot);
  if (site.reason == Reason::Rows)
    holders.push_back(neighbour);
  SmallVector<CountedLoop, 1> loops;
  for (const EnclosingLoop &loop : site.slotLoops) {
    CountedLoop &counted = loops.emplace_back(*asCounted(loop.op));
    key += llvm::formatv(" {0} {1} {2}", textPosition(loop.op), *loop.stride,
                         constantInteger(counted.start()).value_or(0));
    if (loop.calls != site.path.size()) {
      holders.push_back(counted.counter);
      unroll(loop.op);
    }
  }
  return {site.path, site.op, std::move(holders), key,
          [&site, loops](Operation *op, ArrayRef<Value> variables) {
            UpdateWriter(site, loops, op, variables).run();
          }};
}
