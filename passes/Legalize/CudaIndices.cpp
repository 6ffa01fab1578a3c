// Computes every thread index from CUDA's four, and bounds the grid as `dispatchThreads` does.

#include "Steps.h"
#include "kerf/Dialect/Helpers.h"
#include "kerf/Support/GeneratedNames.h"

using namespace kerf;
using namespace kerf::legalize;

/// Whether the op is the library's own reading of the hardware's lane.
static bool readsLane(Operation *op) {
  auto index = dyn_cast<IndexOp>(op);
  return index && (index.getKind() == IndexKind::Lane || index.getKind() == IndexKind::Warp);
}

/// Whether lanes act together, and so could tell that a ragged block has gaps between its rows.
static bool needsPackedThreads(FuncOp kernel, Program &program) {
  return !kernel->hasAttr(marks::boundsItself) &&
         reachesOp(kernel, program.symbols,
                   [](Operation *op) { return actsOnWarp(op) || readsLane(op); });
}

namespace {

class IndexBuilder {
public:
  /// With `packed`, the threads of a ragged block are its first ones, as in Metal.
  IndexBuilder(Program &program, OpBuilder &builder, FuncOp function, Location location,
               bool packed)
      : program(program), builder(builder), function(function), location(location), packed(packed),
        ragged(isTranslation(program.module)) {}

  /// An index as a `type`, which has one to three components.
  Value whole(IndexKind kind, Type type) {
    auto vector = dyn_cast<VecType>(type);
    if (!vector)
      return convert(builder, location, component(kind, 0), type);
    SmallVector<Value> parts;
    for (int axis = 0; axis < static_cast<int>(vector.getSize()); ++axis)
      parts.push_back(convert(builder, location, component(kind, axis), vector.getElement()));
    return ConstructOp::create(builder, location, type, parts);
  }

  Value component(IndexKind kind, int axis) {
    switch (kind) {
    case IndexKind::Thread:
      return packed ? lane(helper(Helper::PackedThread, threads().getType()), axis)
                    : native(kind, axis);
    case IndexKind::Block:
    case IndexKind::BlockDim:
    case IndexKind::GridDim:
      return native(kind, axis);
    case IndexKind::ActualBlockDim:
      return ragged ? lane(helper(Helper::GroupSize, threads().getType()), axis)
                    : native(IndexKind::BlockDim, axis);
    case IndexKind::GridPosition: {
      Value start = scaled(IndexKind::Block, axis);
      return apply(BinaryKind::Add, start, component(IndexKind::Thread, axis));
    }
    case IndexKind::GridSize:
      return ragged ? LoadOp::create(builder, location, lane(threads(), axis))
                    : scaled(IndexKind::GridDim, axis);
    case IndexKind::FlatThread:
      return ragged && !packed ? helper(Helper::IndexInGroup, word()) : flatThread();
    case IndexKind::Lane:
    case IndexKind::Warp: {
      Value flat = component(IndexKind::FlatThread, 0);
      return apply(kind == IndexKind::Lane ? BinaryKind::Rem : BinaryKind::Div, flat, width());
    }
    case IndexKind::WarpSize:
      return width();
    case IndexKind::WarpCount:
      return ragged ? helper(Helper::GroupWarps, word())
                    : HelperOp::create(builder, location, word(), Helper::BlockWarps, {});
    }
    llvm_unreachable("every kind is handled");
  }

  /// The variable `kerf_threads`.
  Value threads() {
    auto add = [&](FuncOp to) {
      ParamOp param = appendParam(
          to, RefType::get(VecType::get(to.getContext(), word(), 3, true), Space::Thread),
          generated::threads);
      if (auto grid = dyn_cast_or_null<ParamOp>(param->getPrevNode());
          grid && grid.getName() == generated::grid && to.getKernel())
        param->moveBefore(grid);
      return param;
    };
    return program.params.provide(function, "threads", add);
  }

  Value helper(Helper name, Type type) {
    return HelperOp::create(builder, location, valueType(type), name,
                            LoadOp::create(builder, location, threads()).getResult());
  }

private:
  Type word() { return uintType(builder.getContext()); }
  Value width() {
    return ConstantOp::create(builder, location, word(), targetPlatform(function).warpSize);
  }
  Value native(IndexKind kind, int axis) { return IndexOp::create(builder, location, kind, axis); }
  Value lane(Value vector, int axis) { return SwizzleOp::create(builder, location, vector, axis); }
  Value apply(BinaryKind kind, Value lhs, Value rhs) {
    return BinaryOp::create(builder, location, kind, lhs, rhs);
  }
  Value scaled(IndexKind kind, int axis) {
    Value count = native(kind, axis);
    return apply(BinaryKind::Mul, count, native(IndexKind::BlockDim, axis));
  }
  Value flatThread() {
    return HelperOp::create(builder, location, word(), Helper::IndexInBlock, {});
  }

  Program &program;
  OpBuilder &builder;
  FuncOp function;
  Location location;
  bool packed, ragged;
};

} // namespace

/// Such an index can be one of CUDA's own vectors, which spares the output MSL's vector class.
static bool isOnlyReadByComponent(ParamOp param) {
  auto vector = dyn_cast<VecType>(param.getType().getElement());
  return vector && llvm::all_of(param->getUsers(), [](Operation *user) {
           auto lanes = dyn_cast<SwizzleOp>(user);
           return lanes && lanes.getLanes().size() == 1;
         });
}

static Type nativeVector(VecType vector) {
  uint64_t bytes = vector.getElement().getIntOrFloatBitWidth() / 8;
  return ForeignType::get(vector.getContext(),
                          (bytes == 4 ? "uint" : "ushort") + std::to_string(vector.getSize()),
                          bytes * vector.getSize(), bytes);
}

/// Where the statements start that are for the threads of the dispatch. A launch that only tends a
/// workspace has a size of its own.
static Block::iterator afterTending(FuncOp kernel) {
  Block::iterator start = kernel.getFirstStatement();
  for (IfOp test : kernel.getBody()->getOps<IfOp>())
    if (llvm::any_of(test.getThenRegion().front(),
                     [](Operation &op) { return isHelper(&op, Helper::Tend); }))
      start = std::next(test->getIterator());
  return start;
}

static void startKernel(FuncOp kernel, Program &program, bool packed) {
  Block::iterator start = afterTending(kernel);
  OpBuilder builder(kernel.getBody(), start);
  IndexBuilder indices(program, builder, kernel, kernel.getLoc(), packed);
  indices.threads();
  Operation *first = start == kernel.getBody()->end() ? nullptr : statementOf(&*start);
  if (!kernel->hasAttr(marks::boundsItself)) {
    auto guard = IfOp::create(
        builder, kernel.getLoc(),
        indices.helper(packed ? Helper::SpareThread : Helper::Outside, builder.getI1Type()));
    OpBuilder inside = OpBuilder::atBlockEnd(&guard.getThenRegion().front());
    ReturnOp::create(inside, kernel.getLoc());
  }
  for (ParamOp param : kernel.getParams()) {
    if (!param.getIndex())
      continue;
    if (!param->use_empty()) {
      Value index = indices.whole(*param.getIndex(), param.getType().getElement());
      if (isOnlyReadByComponent(param))
        index.setType(nativeVector(cast<VecType>(index.getType())));
      param.getPlace().replaceAllUsesWith(VarOp::create(
          builder, param.getLoc(), param.getType().with(index.getType()), param.getName(), index));
    }
    param.erase();
  }
  if (first)
    mark(first, marks::spaced);
}

void legalize::computeIndices(Program &program) {
  llvm::DenseSet<Operation *> packed;
  for (FuncOp kernel : kernelsOf(program.module))
    if (needsPackedThreads(kernel, program))
      packed.insert(kernel);
  for (IndexOp op : program.all<IndexOp>()) {
    if (op.getKind() <= IndexKind::GridDim)
      continue;
    OpBuilder builder(op);
    IndexBuilder indices(program, builder, op->getParentOfType<FuncOp>(), op.getLoc(),
                         readsLane(op));
    // A helper takes CUDA's own vector, which spares the output MSL's vector class.
    if (op.getKind() == IndexKind::GridSize && !op.getAxis() && isTranslation(op) &&
        llvm::any_of(op->getUsers(), llvm::IsaPred<HelperOp>)) {
      replaceTree(op, LoadOp::create(builder, op.getLoc(), indices.threads()));
      continue;
    }
    replaceTree(op, op.getAxis() ? indices.component(op.getKind(), static_cast<int>(*op.getAxis()))
                                 : indices.whole(op.getKind(), op.getType()));
  }
  if (isTranslation(program.module))
    for (FuncOp kernel : kernelsOf(program.module))
      startKernel(kernel, program, packed.contains(kernel));
}
