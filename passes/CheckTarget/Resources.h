// The resources of a Metal kernel: which kind of slot a parameter takes, and which slots are free.

#ifndef KERF_PASSES_CHECKTARGET_RESOURCES_H
#define KERF_PASSES_CHECKTARGET_RESOURCES_H

#include "kerf/Dialect/Ops.h"

namespace kerf {

/// Metal numbers each kind by itself.
enum class Slot { Buffer, Texture, Sampler, Threadgroup };

/// Nothing for a value that the hardware supplies, or one of a type that kerf does not model.
std::optional<Slot> slotOf(ParamOp param);
/// The lowest buffer index that no parameter of `kernel` has.
int64_t lowestFreeBuffer(FuncOp kernel);

/// The element of an array of any rank; any other type is returned as it is.
Type withoutExtents(Type type);
/// Whether a value of this type is a pointer, or has one among its elements or members.
bool holdsPointers(Type type, const mlir::SymbolTable &symbols);

} // namespace kerf

#endif // KERF_PASSES_CHECKTARGET_RESOURCES_H
