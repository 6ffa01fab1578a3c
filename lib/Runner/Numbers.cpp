#include "Numbers.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/Support/raw_ostream.h"
#include <charconv>
#include <cmath>
#include <cstring>

using namespace llvm;

namespace kerf::runner {
namespace {

const fltSemantics &formatOf(const Shape &shape) {
  if (shape.kind == Shape::BFloat)
    return APFloat::BFloat();
  if (shape.size == 2)
    return APFloat::IEEEhalf();
  return shape.size == sizeof(float) ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

bool isFloat(const Shape &shape) {
  return shape.kind == Shape::Float || shape.kind == Shape::BFloat;
}

std::optional<APSInt> exactInteger(Number number) {
  if (const auto *value = std::get_if<int64_t>(&number))
    return APSInt::get(*value);
  if (const auto *value = std::get_if<uint64_t>(&number))
    return APSInt::getUnsigned(*value);
  APSInt integer(65, /*isUnsigned=*/false);
  bool exact = false;
  if (APFloat(std::get<double>(number)).convertToInteger(integer, APFloat::rmTowardZero, &exact) !=
      APFloat::opOK)
    return std::nullopt;
  return integer;
}

void storeBits(const APInt &bits, char *bytes) {
  StoreIntToMemory(bits, reinterpret_cast<uint8_t *>(bytes), bits.getBitWidth() / 8);
}

} // namespace

Number loadNumber(const char *bytes, const Shape &shape) {
  APInt bits(8 * shape.size, 0);
  LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(bytes), shape.size);
  if (isFloat(shape))
    return APFloat(formatOf(shape), bits).convertToDouble();
  return shape.kind == Shape::Signed ? Number(bits.getSExtValue()) : Number(bits.getZExtValue());
}

bool storeNumber(Number number, const Shape &shape, char *bytes) {
  if (isFloat(shape)) {
    APFloat value(std::visit([](auto any) { return double(any); }, number));
    bool inexact = false;
    value.convert(formatOf(shape), APFloat::rmNearestTiesToEven, &inexact);
    storeBits(value.bitcastToAPInt(), bytes);
    return true;
  }
  std::optional<APSInt> integer = exactInteger(number);
  if (!integer)
    return false;
  APInt bits = integer->extOrTrunc(shape.kind == Shape::Bool ? 1 : 8 * shape.size);
  if (!APSInt::isSameValue(*integer, APSInt(bits, shape.kind != Shape::Signed)))
    return false;
  storeBits(bits.zext(8 * shape.size), bytes);
  return true;
}

void printNumber(const char *bytes, const Shape &shape, raw_ostream &out) {
  Number number = loadNumber(bytes, shape);
  if (shape.kind == Shape::Bool) {
    out << (std::get<uint64_t>(number) ? "true" : "false");
  } else if (!isFloat(shape)) {
    std::visit([&](auto integer) { out << integer; }, number);
  } else if (double value = std::get<double>(number); !std::isfinite(value)) {
    out << (std::isnan(value) ? "\"nan\"" : value > 0 ? "\"inf\"" : "\"-inf\"");
  } else {
    std::array<char, 32> text;
    char *end = shape.size == sizeof(double)
                    ? std::to_chars(text.begin(), text.end(), value).ptr
                    : std::to_chars(text.begin(), text.end(), float(value)).ptr;
    out << StringRef(text.data(), end - text.data());
  }
}

} // namespace kerf::runner
