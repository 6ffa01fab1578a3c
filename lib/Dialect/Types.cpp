#include "kerf/Dialect/Types.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace kerf;

#include "kerf/Dialect/Enums.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "kerf/Dialect/Types.cpp.inc"

void KerfDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "kerf/Dialect/Types.cpp.inc"
      >();
}

// Places and pointers share the syntax `<element[, space][, const][, volatile]>`.
Type RefType::parse(mlir::AsmParser &parser) {
  Type element;
  Space space = Space::Generic;
  bool isConst = false, isVolatile = false;
  if (parser.parseLess() || parser.parseType(element))
    return {};
  while (succeeded(parser.parseOptionalComma())) {
    StringRef word;
    if (parser.parseKeyword(&word))
      return {};
    if (word == "const") {
      isConst = true;
    } else if (word == "volatile") {
      isVolatile = true;
    } else if (std::optional<Space> named = symbolizeSpace(word)) {
      space = *named;
    } else {
      parser.emitError(parser.getCurrentLocation(), "expected an address space or a qualifier");
      return {};
    }
  }
  return parser.parseGreater() ? Type() : get(element, space, isConst, isVolatile);
}

void RefType::print(mlir::AsmPrinter &printer) const {
  printer << '<' << getElement();
  if (getSpace() != Space::Generic)
    printer << ", " << stringifySpace(getSpace());
  printer << (getIsConst() ? ", const" : "") << (getIsVolatile() ? ", volatile" : "") << '>';
}

Type PointerType::parse(mlir::AsmParser &parser) {
  Type place = RefType::parse(parser);
  return place ? get(cast<RefType>(place)) : Type();
}

void PointerType::print(mlir::AsmPrinter &printer) const { getPlace().print(printer); }

Type kerf::valueType(Type type) {
  auto place = dyn_cast<RefType>(type);
  return place ? place.getElement() : type;
}

Type kerf::scalarType(Type type) {
  return llvm::TypeSwitch<Type, Type>(type)
      .Case<VecType, MatrixType, AtomicType>([](auto outer) { return outer.getElement(); })
      .Default(type);
}

Type kerf::elementType(Type type) {
  if (auto matrix = dyn_cast<MatrixType>(type))
    return VecType::get(type.getContext(), matrix.getElement(), matrix.getRows(), false);
  return llvm::TypeSwitch<Type, Type>(type)
      .Case<VecType, ArrayType>([](auto outer) { return outer.getElement(); })
      .Default(Type());
}

Type kerf::withoutExtents(Type type) {
  auto array = dyn_cast<ArrayType>(type);
  return array ? withoutExtents(array.getElement()) : type;
}

Type kerf::innermostType(Type type) {
  return llvm::TypeSwitch<Type, Type>(type)
      .Case<RefType, PointerType, ArrayType>(
          [](auto outer) { return innermostType(outer.getElement()); })
      .Default(type);
}

unsigned kerf::pointerDepth(Type type) {
  auto pointer = dyn_cast<PointerType>(type);
  return pointer ? 1 + pointerDepth(pointer.getElement()) : 0;
}

bool kerf::sameShape(Type left, Type right) {
  if (left == right || left.getTypeID() != right.getTypeID())
    return left == right;
  if (auto array = dyn_cast<ArrayType>(left))
    return array.getSize() == cast<ArrayType>(right).getSize() &&
           sameShape(array.getElement(), elementType(right));
  return llvm::TypeSwitch<Type, bool>(left)
      .Case<RefType, PointerType>([&](auto outer) {
        return sameShape(outer.getElement(), cast<decltype(outer)>(right).getElement());
      })
      .Default(false);
}
