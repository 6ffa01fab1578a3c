// Bounds on a thread's terms that are the same for all threads: `x < width` and `y < height` bound
// `y * pitch + x` by `(height - 1) * pitch + width - 1`.

#ifndef KERF_LIB_ANALYSIS_PROVER_BOUNDS_H
#define KERF_LIB_ANALYSIS_PROVER_BOUNDS_H

#include "Analysis/Execution/Model.h"

namespace kerf::races {

class Bounds {
public:
  /// For a thread at `point`, in a block that is no larger than `tile`, where 0 is no limit.
  Bounds(Model &model, const Point &point, const Triple &tile);

  /// Each is inclusive and fixed; null if none was found. A guard is preferred to an extent.
  Term above(Term term);
  Term below(Term term);

private:
  Term search(Term term, unsigned depth);
  Term byGuards(Term term, unsigned depth);
  Term ofAtom(Term atom, int64_t sign, unsigned depth);

  const Model &model;
  Terms &terms;
  Triple tile;
  /// What is known not to be negative.
  SmallVector<Term> slacks;
  int stepsLeft = 0;
};

} // namespace kerf::races

#endif // KERF_LIB_ANALYSIS_PROVER_BOUNDS_H
