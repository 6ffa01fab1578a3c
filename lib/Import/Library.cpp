// The library calls for which the dialect has ops of its own.

#include "Importer.h"
#include "kerf/Dialect/Builtins.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSwitch.h"

using namespace kerf;
using clang::Expr;

Value BodyImporter::threadIndex(const Expr *expr, std::optional<int> axis) {
  const auto *reference = dyn_cast<clang::DeclRefExpr>(expr);
  if (!reference || importer.isMSL() || !importer.isLibrary(reference->getDecl()))
    return {};
  auto kind = llvm::StringSwitch<std::optional<IndexKind>>(identifierOf(reference->getDecl()))
                  .Case("threadIdx", IndexKind::Thread)
                  .Case("blockIdx", IndexKind::Block)
                  .Case("blockDim", IndexKind::BlockDim)
                  .Case("gridDim", IndexKind::GridDim)
                  .Case("warpSize", IndexKind::WarpSize)
                  .Default(std::nullopt);
  if (!kind)
    return {};
  Value index = create<IndexOp>(*kind, axis);
  mlir::MLIRContext *context = builder.getContext();
  if (kind == IndexKind::WarpSize)
    return convert(builder, here, index, intType(context));
  return axis ? index : coerce(index, VecType::get(context, uintType(context), 3, true));
}

Value BodyImporter::libraryOperator(const clang::CXXOperatorCallExpr *expr) {
  auto isNumeric = [&](const Expr *operand) {
    Type type = importer.type(operand->getType());
    return scalarType(type).isIntOrFloat() && !isa<AtomicType>(type);
  };
  if (!llvm::all_of(expr->arguments(), isNumeric) ||
      llvm::none_of(expr->arguments(), [&](const Expr *operand) {
        return importer.isBuiltinClass(operand->getType());
      }))
    return {};
  clang::OverloadedOperatorKind which = expr->getOperator();
  Type type = importer.type(expr->getType());
  const Expr *first = expr->getArg(0);
  if (which == clang::OO_Subscript) {
    Value whole = expression(first);
    return create<SubscriptOp>(whole, value(expr->getArg(1)));
  }
  if (expr->getNumArgs() == 1 || which == clang::OO_PlusPlus || which == clang::OO_MinusMinus)
    return unary(clang::UnaryOperator::getOverloadedOpcode(which, expr->getNumArgs() == 2), first,
                 type);
  // CUDA's comparisons of `__half2` give one bool for both components.
  if (!expr->isInfixBinaryOp() || (isBool(type) && isa<VecType>(importer.type(first->getType()))))
    return {};
  Value result =
      binary(clang::BinaryOperator::getOverloadedOpcode(which), first, expr->getArg(1), type);
  // PyTorch's operators take a narrow float and another number, and convert them within.
  if (auto op = result.getDefiningOp<BinaryOp>(); op && importer.isCUDA() && type.isIntOrFloat() &&
                                                  op.getLhs().getType() != op.getRhs().getType()) {
    bool isDouble = llvm::is_contained(op->getOperandTypes(), builder.getF64Type());
    Type common = !isBool(type) ? type : isDouble ? builder.getF64Type() : builder.getF32Type();
    OpBuilder::InsertionGuard guard(builder);
    for (mlir::OpOperand &operand : op->getOpOperands()) {
      builder.setInsertionPointAfterValue(operand.get());
      operand.set(coerce(operand.get(), common));
    }
  }
  return result;
}

Value BodyImporter::libraryMethod(const clang::CXXMemberCallExpr *expr) {
  const Expr *receiver = expr->getImplicitObjectArgument()->IgnoreParenBaseCasts();
  bool isArrow = receiver->getType()->isPointerType();
  clang::QualType owner = isArrow ? receiver->getType()->getPointeeType() : receiver->getType();
  if (!importer.isBuiltinClass(owner))
    return {};
  const clang::CXXMethodDecl *method = expr->getMethodDecl();
  Value whole = isArrow ? loadIfPlace(builder, here, object(receiver, true)) : value(receiver);
  Type type = importer.type(expr->getType());
  if (isa<clang::CXXConversionDecl>(method) && scalarType(type).isIntOrFloat())
    return coerce(whole, type);
  if (const Builtin *row = findBuiltin(importer.language, ("." + identifierOf(method)).str()))
    return builtin(expr, *row, whole);
  SmallVector<Value> operands{whole};
  for (const Expr *argument : expr->arguments())
    operands.push_back(expression(argument));
  return opaque("a call of '" + method->getNameAsString() + "'", operands, typeOf(expr));
}

Value BodyImporter::builtin(const clang::CallExpr *expr, const Builtin &row, Value receiver) {
  SmallVector<Value> operands;
  if (receiver)
    operands.push_back(receiver);
  for (const Expr *argument : expr->arguments()) {
    if (argument->isDefaultArgument())
      break;
    bool isOutput = row.effect == BuiltinEffect::Outputs && argument->isLValue() &&
                    !argument->getType().isConstQualified();
    operands.push_back(isOutput ? place(argument) : value(argument));
  }
  Type type = importer.type(expr->getType());
  // MSL spreads a scalar over the vector that a geometric function takes.
  if (llvm::is_contained({"dot", "cross", "distance"}, row.name))
    for (auto [scalar, vector] : {std::pair(0, 1), std::pair(1, 0)})
      if (!isa<VecType>(operands[scalar].getType()))
        operands[scalar] = coerce(operands[scalar], operands[vector].getType());
  if (row.effect != BuiltinEffect::Componentwise || operands.empty())
    return create<BuiltinOp>(type, row.name, operands);

  // CUDA has overloads for mixed arguments, and counts bits in an `int` whatever their type.
  if (row.name == "popcount" || row.name == "clz")
    return convert(builder, here, create<BuiltinOp>(operands.front().getType(), row.name, operands),
                   type);
  bool uniform = operands.size() > 1 || isa<mlir::FloatType>(scalarType(type));
  size_t count = operands.size() - (row.name == "ldexp" || row.name == "select" ? 1 : 0);
  for (Value &operand : llvm::MutableArrayRef(operands).take_front(uniform ? count : 0))
    operand = coerce(operand, type);
  if (auto vector = dyn_cast<VecType>(type); vector && count < operands.size())
    operands.back() = coerce(operands.back(),
                             VecType::get(type.getContext(), scalarType(operands.back().getType()),
                                          vector.getSize(), false));
  return create<BuiltinOp>(type, row.name, operands);
}

Value BodyImporter::synchronization(const clang::CallExpr *expr, StringRef name) {
  Type none = builder.getNoneType();
  auto constantArgument = [&](unsigned index) -> std::optional<int64_t> {
    Expr::EvalResult result;
    if (index >= expr->getNumArgs() || !expr->getArg(index)->EvaluateAsInt(result, ast))
      return std::nullopt;
    return result.Val.getInt().getExtValue();
  };
  if (name == "__syncthreads")
    return create<BarrierOp>(Scope::Block, true, true);
  if (name == "__syncwarp") {
    bool masked = expr->getNumArgs() > 0 && !expr->getArg(0)->isDefaultArgument();
    return create<BarrierOp>(none, Scope::Warp, true, true, false,
                             masked ? value(expr->getArg(0)) : Value());
  }
  if (name == "threadgroup_barrier" || name == "simdgroup_barrier") {
    int64_t flags = constantArgument(0).value_or(7);
    return create<BarrierOp>(none, name[0] == 't' ? Scope::Block : Scope::Warp, (flags & 1) != 0,
                             (flags & 2) != 0, (flags & 4) != 0, Value());
  }
  if (name == "__threadfence_block")
    return create<FenceOp>(none, Scope::Block);
  if (name == "__threadfence" || name == "__threadfence_system" || name == "atomic_thread_fence")
    return create<FenceOp>(none, Scope::Device);
  return {};
}

Value BodyImporter::atomic(const clang::CallExpr *expr, StringRef name) {
  if (expr->getNumArgs() == 0 || !expr->getArg(0)->getType()->isPointerType())
    return {};
  // PyTorch's, unless it adds a complex number.
  if ((name == "gpuAtomicAdd" || name == "gpuAtomicAddNoReturn") &&
      importer.type(expr->getArg(0)->getType()->getPointeeType()).isIntOrFloat())
    name = "atomicAdd";
  // Those behind `cuda::atomic` have their scope as a template's first argument.
  bool isOfBlock =
      name.consume_front("__kerf_") && name.starts_with("atomic") &&
      !expr->getDirectCallee()->getTemplateSpecializationArgs()->get(0).getAsIntegral().isZero();
  if (!name.consume_front("atomic"))
    return {};
  isOfBlock |= name.consume_back("_block");
  for (StringRef suffix : {"_explicit", "_system"})
    name.consume_back(suffix);
  auto withScope = [&](Operation *op) {
    if (isOfBlock)
      mark(op, marks::blockScope);
    return op->getResult(0);
  };
  if (name == "CAS" || name == "_compare_exchange_weak") {
    Value pointer = value(expr->getArg(0));
    Value expected = value(expr->getArg(1));
    if (auto address = expected.getDefiningOp<AddressOfOp>()) {
      // The text `&old` is no place, so nothing in it can be edited on its own.
      expected = address.getPlace();
      address.erase();
    } else if (name != "CAS") {
      expected = create<DerefOp>(expected);
    }
    return withScope(create<CompareExchangeOp>(importer.type(expr->getType()), pointer, expected,
                                               value(expr->getArg(2))));
  }
  name.consume_front("_fetch");
  std::string word = name.ltrim('_').lower();
  std::optional<AtomicKind> kind = llvm::StringSwitch<std::optional<AtomicKind>>(word)
                                       .Case("exch", AtomicKind::Exchange)
                                       .Case("inc", AtomicKind::WrappingInc)
                                       .Case("dec", AtomicKind::WrappingDec)
                                       .Default(symbolizeAtomicKind(word));
  if (!kind)
    return {};
  Value pointer = value(expr->getArg(0));
  Type element = cast<PointerType>(pointer.getType()).getElement();
  return withScope(create<AtomicOp>(
      *kind, pointer,
      kind == AtomicKind::Load
          ? Value()
          : bind(expr->getArg(1), isa<AtomicType>(element) ? scalarType(element) : element)));
}

/// CUDA functions that are an operator or a conversion under another name.
Value BodyImporter::intrinsic(const clang::CallExpr *expr, StringRef name) {
  Type type = importer.type(expr->getType());
  ArrayRef<const Expr *> arguments(expr->getArgs(), expr->getNumArgs());
  if (name == "as_type" || name == "bit_cast" || (name.starts_with("__") && name.contains("_as_")))
    return create<CastOp>(type, CastKind::Bits, value(arguments.front()));
  if (name == "__msl_load" || name == "__msl_widen" || name == "__builtin_expect")
    return coerce(value(arguments.front()), type);
  if (name == "__msl_lane")
    return create<IndexOp>(IndexKind::Lane);
  if (name == "move" || name == "forward")
    return arguments.size() == 1 ? expression(arguments.front()) : Value();
  if (importer.isMSL())
    return {};
  if (isa<VecType>(type) &&
      (name.starts_with("make_") ||
       llvm::is_contained(
           {"__floats2half2_rn", "__halves2half2", "__float2half2_rn", "__half2half2"}, name)))
    return builtinConstruction(type, arguments, false);
  if (llvm::is_contained({"__float2half", "__float2half_rn", "__half2float", "__float2bfloat16",
                          "__float2bfloat16_rn", "__bfloat162float", "__half22float2",
                          "__float22half2_rn", "__int2half_rn", "__int2float_rn", "__uint2float_rn",
                          "__double2float_rn"},
                         name))
    return create<CastOp>(type, CastKind::Convert, value(arguments.front()));
  // `__hadd` on integers is an average.
  if (isa<mlir::IntegerType>(type) && !isBool(type))
    return {};
  name.consume_back("_rn");
  if (isa<VecType>(type))
    name.consume_back("2");
  using Kind = std::optional<clang::BinaryOperatorKind>;
  Kind kind = llvm::StringSwitch<Kind>(name)
                  .Cases({"__hadd", "__fadd", "__dadd"}, clang::BO_Add)
                  .Cases({"__hsub", "__fsub", "__dsub"}, clang::BO_Sub)
                  .Cases({"__hmul", "__fmul", "__dmul"}, clang::BO_Mul)
                  .Cases({"__hdiv", "__h2div", "__ddiv"}, clang::BO_Div)
                  .Case("__heq", clang::BO_EQ)
                  .Case("__hlt", clang::BO_LT)
                  .Case("__hle", clang::BO_LE)
                  .Case("__hgt", clang::BO_GT)
                  .Case("__hge", clang::BO_GE)
                  .Default(std::nullopt);
  // A comparison of pairs gives a pair of numbers.
  if (kind && !(isa<VecType>(type) && clang::BinaryOperator::isComparisonOp(*kind)))
    return binary(*kind, arguments[0], arguments[1], type);
  return name == "__hneg" ? unary(clang::UO_Minus, arguments.front(), type) : Value();
}

Value BodyImporter::libraryFunction(const clang::CallExpr *expr,
                                    const clang::FunctionDecl *callee) {
  StringRef name = identifierOf(callee);
  const auto *space = dyn_cast<clang::NamespaceDecl>(callee->getDeclContext()->getRedeclContext());
  bool isStandard = callee->isInStdNamespace();
  bool isPublic = callee->getDeclContext()->getRedeclContext()->isTranslationUnit() || isStandard ||
                  (space && llvm::is_contained({"metal", "fast", "precise"}, space->getName()));
  // `std::min` and `std::max` do not drop a NaN.
  if (isStandard && (name == "min" || name == "max") &&
      (!expr->getType()->isIntegerType() || expr->getNumArgs() != 2))
    isPublic = false;
  // Where `__half` has no operators or conversions, as in PyTorch's builds, a repair must keep
  // these calls. `atomicAdd` needs neither.
  if ((name.starts_with("__h") || name.starts_with("__float2")) && !name.starts_with("__hadd") &&
      !isTranslation(importer.module) &&
      importer.file.preprocessor().isMacroDefined("__CUDA_NO_HALF_OPERATORS__"))
    isPublic = false;

  if (isPublic) {
    for (auto import :
         {&BodyImporter::synchronization, &BodyImporter::atomic, &BodyImporter::intrinsic})
      if (Value result = (this->*import)(expr, name))
        return result;
    const Builtin *row = findBuiltin(importer.language, name);
    if (!row && name.consume_front("__builtin_"))
      row = findBuiltin(Language::CUDA, name);
    // A half's neighbours are not those of the float that CUDA would compute with.
    if (row && llvm::is_contained({"fract", "nextafter"}, row->name) &&
        isTranslation(importer.module) && scalarType(importer.type(expr->getType())).isF16())
      return {};
    if (row && (row->effect != BuiltinEffect::UsesTextureObject || isTranslation(importer.module)))
      return builtin(expr, *row);
  }
  // Such as `numeric_limits<float>::max()`.
  return callee->isConstexpr() || callee->getBuiltinID() ? constant(expr) : Value();
}
