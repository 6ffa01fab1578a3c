// Gives each call path that needs atomics a version of its functions that may have them.

#ifndef KERF_PASSES_PROMOTEATOMICS_SPECIALISE_H
#define KERF_PASSES_PROMOTEATOMICS_SPECIALISE_H

#include "kerf/Analysis/Races.h"

namespace kerf {

/// A promotion, and the kernel that its path starts from.
using KernelPromotion = std::pair<FuncOp, const Promotion *>;

/// Copies functions and redirects calls until the returned stores are reached by the promotions'
/// paths alone. If one instance of a template has such a store, they all do.
SmallVector<Operation *> specialiseCallPaths(ModuleOp module, ArrayRef<KernelPromotion> promotions,
                                             mlir::SymbolTable &symbols);

} // namespace kerf

#endif // KERF_PASSES_PROMOTEATOMICS_SPECIALISE_H
