// Every pass of kerf. Each lives in a folder under passes/, whose TableGen file documents it.

#ifndef KERF_PASSES_H
#define KERF_PASSES_H

#include "kerf/Dialect/Types.h"
#include "mlir/Pass/Pass.h"

namespace kerf {

#include "kerf/Passes/Declarations.inc"

/// Makes the passes available by name.
void registerPasses();

} // namespace kerf

#endif // KERF_PASSES_H
