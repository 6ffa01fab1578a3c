// Tells the user what a flattened kernel now takes.

#ifndef KERF_PASSES_FLATTENPOINTERS_ANNOUNCING_H
#define KERF_PASSES_FLATTENPOINTERS_ANNOUNCING_H

#include "kerf/Dialect/Diagnostics.h"

namespace kerf {

/// Gives the remarks for a parameter or member that has `kerf.flattened`. Returns its old name.
StringRef announceTable(Operation *data, Reporter &reporter);

} // namespace kerf

#endif // KERF_PASSES_FLATTENPOINTERS_ANNOUNCING_H
