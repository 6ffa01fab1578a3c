// Types and signatures, and the check that a function uses only what has a counterpart.

#include "Importer.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace kerf;
using namespace kerf::upstream;
using mlir::MemRefType;

static constexpr StringRef terminators[] = {"gpu.return",          "func.return",
                                            "scf.yield",           "scf.condition",
                                            "memref.atomic_yield", "memref.alloca_scope.return"};

/// How upstream's own passes can get rid of an op, by the start of its name.
static constexpr std::pair<StringRef, StringRef> remedies[] = {
    {"affine.", "--lower-affine"},
    {"cf.br", "--lift-cf-to-scf"},
    {"cf.cond_br", "--lift-cf-to-scf"},
    {"linalg.", "--convert-linalg-to-loops"},
    {"scf.forall", "--scf-forall-to-for"},
    {"memref.collapse_shape", "--fold-memref-alias-ops --lower-affine"},
    {"memref.expand_shape", "--fold-memref-alias-ops --lower-affine"}};

Type kerf::upstream::storedType(Type type) {
  if (type.isIndex())
    return intType(type.getContext(), 64);
  if (auto integer = dyn_cast<mlir::IntegerType>(type)) {
    if (integer.isSignlessInteger(1))
      return type;
    if (!llvm::is_contained({8U, 16U, 32U, 64U}, integer.getWidth()))
      return {};
    return integer.isSignless() ? intType(type.getContext(), integer.getWidth()) : type;
  }
  if (auto memref = dyn_cast<MemRefType>(type)) {
    Type element = memref.isStrided() ? storedType(memref.getElementType()) : Type();
    return element ? PointerType::get(RefType::get(element, Space::Generic)) : Type();
  }
  return isNarrowFloat(type) || type.isF32() || type.isF64() ? type : Type();
}

void kerf::upstream::checkSupported(Operation *function, Reporter &reporter) {
  auto checkTypes = [&](mlir::ValueRange values, Operation *op) {
    for (Value value : values)
      if (!storedType(value.getType()))
        reporter.refuse(value.getLoc(), Diag::Untranslatable,
                        "kerf cannot import the type '" + mlir::debugString(value.getType()) +
                            "' in '" + op->getName().getStringRef() + "'");
  };
  function->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
    StringRef name = op->getName().getStringRef();
    if (op != function && !ruleFor(op) && !llvm::is_contained(terminators, name)) {
      std::string text = ("kerf cannot import '" + name + "'").str();
      for (auto [prefix, passes] : remedies)
        if (name.starts_with(prefix))
          text += ("; try 'mlir-opt " + passes + "' first").str();
      reporter.refuse(op->getLoc(), Diag::Untranslatable, text);
      return mlir::WalkResult::skip();
    }
    checkTypes(op->getResults(), op);
    for (Region &region : op->getRegions())
      checkTypes(region.getArguments(), op);
    return mlir::WalkResult::advance();
  });
}

/// `type`, with what its pointers finally lead to made `const`.
static Type readOnly(Type type) {
  auto pointer = dyn_cast<PointerType>(type);
  if (!pointer)
    return type;
  Type element = pointer.getElement();
  return PointerType::get(
      RefType::get(readOnly(element), Space::Generic, !isa<PointerType>(element)));
}

void Importer::importParam(mlir::BlockArgument argument, ImportedFunction &result) {
  auto addParam = [&result](Location location, Type type, const std::string &name) {
    OpBuilder end(result.function.getBody(), result.function.getFirstStatement());
    return ParamOp::create(end, location, RefType::get(type, Space::Generic), name);
  };
  unsigned number = argument.getArgNumber();
  auto memref = dyn_cast<MemRefType>(argument.getType());
  Type type = storedType(argument.getType());
  std::string name = freshName(argument, "arg" + std::to_string(number));
  // C++ does not let a caller's `T **` become a `const T **`.
  if (memref && !mayBeWritten(argument) && (result.function.getKernel() || pointerDepth(type) == 1))
    type = readOnly(type);
  bind(argument, addParam(argument.getLoc(), type, name));
  if (!memref)
    return;

  // An extent gets its parameter when it is first needed.
  auto extent = [=, this, &result](ExtentKey key) -> Value {
    static constexpr const char *suffixes[] = {"_size", "_stride", "_offset"};
    bool numbered = memref.getRank() > 1 && key.part != ExtentKey::Offset;
    ParamOp &param = result.extents[{number, key}];
    if (!param)
      param = addParam(
          argument.getLoc(), storedType(builder.getIndexType()),
          freshName({}, name + suffixes[key.part] + (numbered ? std::to_string(key.axis) : "")));
    return create<LoadOp>(param.getPlace());
  };
  views[argument] = viewOfType(
      *this, memref, [this, argument] { return read(argument); },
      [&](ExtentKey key) { return Extent{0, [=] { return extent(key); }}; });
}

ImportedFunction Importer::importFunction(Operation *source) {
  loc = source->getLoc();
  Signature signature = signatureOf(source);
  Block &body = source->getRegion(0).front();
  if (signature.type.getNumResults() > 1)
    refuse("kerf cannot import a function with several results");
  Value returned = body.back().getNumOperands() == 1 ? body.back().getOperand(0) : Value();
  StringRef name = mlir::SymbolTable::getSymbolName(source).getValue();
  FuncOp function =
      create<FuncOp>(name, name, returned ? storedType(returned.getType()) : builder.getNoneType());
  ImportedFunction result{function};
  function.setKernel(signature.isKernel);
  if (!signature.grid.empty())
    function.setGrid(ArrayRef(llvm::to_vector_of<int64_t>(signature.grid)));
  if (!signature.block.empty())
    function.setBlock(ArrayRef(llvm::to_vector_of<int64_t>(signature.block)));

  builder.setInsertionPointToEnd(function.getBody());
  unsigned paramCount = signature.type.getNumInputs();
  for (mlir::BlockArgument argument : body.getArguments()) {
    loc = argument.getLoc();
    if (argument.getArgNumber() < paramCount)
      importParam(argument, result);
    else
      declareArray(*this, argument,
                   argument.getArgNumber() < paramCount + signature.workgroupArrays);
  }
  importBody(body);
  if (returned)
    create<ReturnOp>(readAsStored(returned));
  for (ParamOp param : llvm::make_second_range(result.extents))
    param->moveBefore(function.getBody(), function.getFirstStatement());
  return result;
}

const ImportedFunction *Program::import(Operation *function, Location use) {
  auto [entry, isNew] = functions.try_emplace(function);
  StringRef name = mlir::SymbolTable::getSymbolName(function).getValue();
  if (!isNew && entry->second.function)
    return &entry->second;
  if (function->getRegion(0).empty())
    reporter.refuse(use, Diag::Untranslatable, "'" + name + "' has no body to import");
  else if (!isNew && !reporter.failed())
    reporter.refuse(use, Diag::Untranslatable, "kerf cannot import '" + name + "', which recurses");
  else if (isNew)
    checkSupported(function, reporter);
  if (reporter.failed())
    return nullptr;
  entry->second = Importer(*this).importFunction(function);
  symbols.insert(entry->second.function);
  return &entry->second;
}
