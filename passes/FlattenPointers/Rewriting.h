// Rewrites the expressions that use flattened tables.

#ifndef KERF_PASSES_FLATTENPOINTERS_REWRITING_H
#define KERF_PASSES_FLATTENPOINTERS_REWRITING_H

#include "Flow.h"

namespace kerf {

/// Splits every declaration that has a role, and rewrites every use. May leave an obstacle.
void rewriteTables(Tables &tables, const TableFlow &flow, unsigned offsetBits);

} // namespace kerf

#endif // KERF_PASSES_FLATTENPOINTERS_REWRITING_H
