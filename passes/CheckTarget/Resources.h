// The resources of a Metal kernel: which buffer index is free, and which types hold pointers.

#ifndef KERF_PASSES_CHECKTARGET_RESOURCES_H
#define KERF_PASSES_CHECKTARGET_RESOURCES_H

#include "kerf/Dialect/Ops.h"

namespace kerf {

/// The lowest buffer index that no parameter of `kernel` has.
int64_t lowestFreeBuffer(FuncOp kernel);

/// The element of an array of any rank; any other type is returned as it is.
Type withoutExtents(Type type);
/// Whether a value of this type is a pointer, or has one among its elements or members.
bool holdsPointers(Type type, const mlir::SymbolTable &symbols);

} // namespace kerf

#endif // KERF_PASSES_CHECKTARGET_RESOURCES_H
