// Turns one upstream function from SSA form into variables, statements and expression trees. Each
// kind of op has a rule, and each file of rules covers one subject.

#ifndef KERF_PASSES_IMPORTGPU_IMPORTER_H
#define KERF_PASSES_IMPORTGPU_IMPORTER_H

#include "Dialects.h"
#include "kerf/Dialect/Diagnostics.h"
#include "kerf/Dialect/Trees.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace kerf::upstream {

class Importer;

struct Rule {
  enum Kind {
    /// So cheap that it is built again at each use.
    Trivial,
    /// An expression, which may be built where it is used. One that `Reads` memory passes no
    /// effect.
    Pure,
    Reads,
    /// Built where it stands. It emits no more than a declaration, and binds its own results.
    Declares,
    /// Built where it stands. It yields the value of its one result, or binds its results itself.
    Effect,
  };
  Kind kind;
  std::function<Value(Importer &, Operation *)> build;
  /// Whether it may read an operand more than once, or later, so that each needs a variable.
  bool keepsOperands = false;
};
using Rules = llvm::StringMap<Rule>;
void addArithmeticRules(Rules &rules);
void addControlRules(Rules &rules);
void addMemoryRules(Rules &rules);
void addParallelRules(Rules &rules);
/// The rule for `op`, or null.
const Rule *ruleFor(Operation *op);

/// An `index`: a constant, or how to build it.
struct Extent {
  int64_t constant = 0;
  std::function<Value()> build;
};

/// One of the numbers that describe a memref.
struct ExtentKey {
  enum Part { Size, Stride, Offset } part = Size;
  unsigned axis = 0;
  friend auto operator<=>(const ExtentKey &, const ExtentKey &) = default;
};

/// Where the elements of a memref lie.
struct View {
  /// Builds the pointer from which `offset` counts.
  std::function<Value()> base;
  Extent offset;
  SmallVector<Extent, 2> sizes, strides;
  /// Set if the memref is the whole of an array, which keeps its dimensions: builds its place.
  std::function<Value()> array;
};

struct ImportedFunction {
  FuncOp function;
  /// The parameters after the function's own, by the memref parameter that each describes.
  std::map<std::pair<unsigned, ExtentKey>, ParamOp> extents;
};

/// What the functions of one module share.
struct Program {
  ModuleOp output;
  Reporter &reporter;
  mlir::SymbolTable symbols{output};
  /// The entry for a function that is still being imported has no `function`.
  std::map<Operation *, ImportedFunction> functions;
  std::map<Operation *, GlobalOp> globals;

  /// Imports `function` once. Returns null after an error.
  const ImportedFunction *import(Operation *function, Location use);
};

/// The type in which values of `type` are stored, or null. Signless integers are stored as signed.
Type storedType(Type type);
/// Reports each op and type in `function` that has no counterpart.
void checkSupported(Operation *function, Reporter &reporter);
/// Whether anything might store through the memref.
bool mayBeWritten(Value memref);
/// The view of a memref of `type`, with `dynamic` for what the type leaves open.
View viewOfType(Importer &in, mlir::MemRefType type, std::function<Value()> base,
                llvm::function_ref<Extent(ExtentKey)> dynamic);
View viewOf(Importer &in, Value memref);
/// Declares the array that `memref` is, in threadgroup memory if `shared`.
void declareArray(Importer &in, Value memref, bool shared);
/// The element that a load, store or atomic names by its operands from `first` on.
Value elementOf(Importer &in, Operation *access, unsigned first);
/// States that the inner indices of an access are in bounds, which a flat index no longer shows.
void assumeInBounds(Importer &in, Operation *access);
/// `arith.maximumf` or `arith.minimumf`, where `name` is the builtin that drops a NaN.
Value extremeOrNaN(Importer &in, StringRef name, llvm::function_ref<Value()> lhs,
                   llvm::function_ref<Value()> rhs);

/// Upstream values go into `read` and `bind`; all the other values here are of kerf's dialect.
class Importer {
public:
  explicit Importer(Program &program) : program(program), builder(program.output.getContext()) {}

  // Functions.cpp
  ImportedFunction importFunction(Operation *source);

  // Values.cpp
  /// Imports all but the terminator, at the builder's position.
  void importBody(Block &block);
  /// Whether `op` is built where its result is used.
  bool isInlined(Operation *op);
  /// A fresh expression for `value`. An integer has the right width, and either signedness.
  Value read(Value value);
  Value operand(Operation *op, unsigned index) { return read(op->getOperand(index)); }
  Value readAsStored(Value value);
  /// Declares a variable that is named after `value` if that has a name, and else `fallback`.
  VarOp declare(Value value, StringRef fallback, Type type, Value init = {});
  void bind(Value value, Value variable) { variables[value] = variable; }
  void refuse(const Twine &why);

  // Expressions.cpp
  template <typename Op, typename... Arguments> Op create(Arguments &&...arguments) {
    return Op::create(builder, loc, std::forward<Arguments>(arguments)...);
  }
  Value number(Type type, int64_t value) { return create<ConstantOp>(type, value); }
  Value constant(mlir::TypedAttr value);
  Value index(const Extent &extent);
  /// `value` converted to `type`, as C would.
  Value as(Value value, Type type);
  /// An integer, extended as signed or as unsigned to a width at which C does arithmetic.
  Value widened(Value value, bool isSigned);
  /// The low bits of an integer, at the width of the upstream type `type`.
  Value narrowed(Value value, Type type);
  /// `value`, with a small 64-bit constant written as an `int`, for a place that converts it.
  Value unsuffixed(Value value);
  Value binary(BinaryKind kind, Value lhs, Value rhs);
  Value negation(Value condition);
  Value either(Value lhs, llvm::function_ref<Value()> rhs);
  Value both(Value lhs, llvm::function_ref<Value()> rhs);
  Value builtin(StringRef name, Type type, mlir::ValueRange arguments);
  /// `place = value`, as `place += ...` or its kin where that says the same.
  void store(Value place, Value value);

  Program &program;
  OpBuilder builder;
  /// The location of the op that is being imported.
  Location loc = builder.getUnknownLoc();
  llvm::DenseMap<Value, View> views;
  /// The index, memref and axis of each bound that has been stated, and the block where it was.
  llvm::DenseMap<std::tuple<Value, Value, unsigned>, Block *> assumed;

private:
  Value build(Operation *op);
  std::string freshName(Value value, StringRef fallback);
  void importParam(mlir::BlockArgument argument, ImportedFunction &result);

  llvm::DenseMap<Value, Value> variables;
  /// For each op that is inlined, the size of its tree and whether that reads memory.
  llvm::DenseMap<Operation *, std::pair<unsigned, bool>> inlined;
  llvm::StringSet<> names;
};

} // namespace kerf::upstream

#endif // KERF_PASSES_IMPORTGPU_IMPORTER_H
