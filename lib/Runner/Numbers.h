// Single numbers in a kernel's memory, in any of its formats.

#ifndef KERF_LIB_RUNNER_NUMBERS_H
#define KERF_LIB_RUNNER_NUMBERS_H

#include "Shape.h"
#include "llvm/Support/raw_ostream.h"
#include <variant>

namespace kerf::runner {

using Number = std::variant<int64_t, uint64_t, double>;

Number loadNumber(const char *bytes, const Shape &shape);

/// Floats are rounded. Fails if `shape` is an integer that cannot hold the number.
bool storeNumber(Number number, const Shape &shape, char *bytes);

/// As JSON, with the fewest digits that keep its value. NaN and the infinities are strings.
void printNumber(const char *bytes, const Shape &shape, llvm::raw_ostream &out);

} // namespace kerf::runner

#endif // KERF_LIB_RUNNER_NUMBERS_H
