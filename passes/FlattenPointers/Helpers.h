// The names of the `kerf.helper` ops that the pointer passes make and recognise.

#ifndef KERF_PASSES_FLATTENPOINTERS_HELPERS_H
#define KERF_PASSES_FLATTENPOINTERS_HELPERS_H

#include "kerf/Dialect/Ops.h"

namespace kerf {

/// `data + offset`, or null for a null offset.
constexpr llvm::StringLiteral rowHelper = "kerf_row";
/// Stands in for a function that swaps two entries, or two variables that hold tables.
constexpr llvm::StringLiteral swapHelper = "kerf_swap";
/// Takes a block from the arena that is its first argument.
constexpr llvm::StringLiteral mallocHelper = "kerf_malloc";
/// The data of the table that is its argument. Flattening replaces it, so it is never printed.
constexpr llvm::StringLiteral dataHelper = "kerf_data";

inline bool isHelper(Operation *op, StringRef name) {
  auto helper = dyn_cast<HelperOp>(op);
  return helper && helper.getName() == name;
}

} // namespace kerf

#endif // KERF_PASSES_FLATTENPOINTERS_HELPERS_H
