// NumPy's .npy files, little-endian and in C order.

#ifndef KERF_LIB_RUNNER_NPY_H
#define KERF_LIB_RUNNER_NPY_H

#include "Shape.h"
#include "llvm/Support/Error.h"

namespace kerf::runner {

/// The numbers of an array in order, whatever its dimensions.
struct NpyArray {
  Shape number;
  Bytes bytes;
};

llvm::Expected<NpyArray> readNpy(llvm::StringRef path);

/// Whether `element` consists of numbers, all of one type.
bool fitsNpy(const Shape &element);

/// Writes a row for each element, or a single row if elements are scalars.
llvm::Error writeNpy(llvm::StringRef path, const Shape &element, llvm::ArrayRef<char> bytes);

} // namespace kerf::runner

#endif // KERF_LIB_RUNNER_NPY_H
