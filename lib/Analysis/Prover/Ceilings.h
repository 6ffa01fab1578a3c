// Bounds on the counters that a loop advances by data, such as the length of a list that it fills.

#ifndef KERF_LIB_ANALYSIS_PROVER_CEILINGS_H
#define KERF_LIB_ANALYSIS_PROVER_CEILINGS_H

#include "Prover.h"

namespace kerf::races {

/// Sets `Site::ceiling` for the carried values on which the place of a write depends, where a test
/// such as `if (count >= limit) break` gives a bound that holds by induction.
void findCeilings(Model &model, Prover &prover);

} // namespace kerf::races

#endif // KERF_LIB_ANALYSIS_PROVER_CEILINGS_H
