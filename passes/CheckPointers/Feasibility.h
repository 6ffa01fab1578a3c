// Whether a condition can hold: a search over its comparisons, with Presburger arithmetic to tell
// which of them can be true together.

#ifndef KERF_PASSES_CHECKPOINTERS_FEASIBILITY_H
#define KERF_PASSES_CHECKPOINTERS_FEASIBILITY_H

#include "Terms.h"

namespace kerf {

struct Feasibility {
  enum Answer {
    Never,
    /// The search ran out of steps.
    Undecided,
    /// It can hold if some values that are not modelled exactly allow it.
    Perhaps,
    Possible,
  };
  Answer answer = Never;
  /// The way that was found depends on a comparison that all threads make alike, so the host may
  /// never ask for it.
  bool isUpToHost = false;
};

/// The inputs that differ from thread to thread, each with a number that it stays below.
using IndexBounds = llvm::DenseMap<Term, int64_t>;

Feasibility feasibilityOf(Term condition, Terms &terms, const IndexBounds &indices);

} // namespace kerf

#endif // KERF_PASSES_CHECKPOINTERS_FEASIBILITY_H
