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

/// What is known of a kernel's terms beyond their structure.
struct TermFacts {
  /// The inputs that differ from thread to thread, each with a number that it stays below, or 0.
  llvm::DenseMap<Term, int64_t> indices;
  /// The comparisons that make up tests for equality with a named constant.
  llvm::DenseSet<Term> enumeratorTests;
};

/// Each term that is resolved, and each entry of a linear system, takes one from `stepsLeft`.
Feasibility feasibilityOf(Term condition, Terms &terms, const TermFacts &facts, int64_t &stepsLeft);

} // namespace kerf

#endif // KERF_PASSES_CHECKPOINTERS_FEASIBILITY_H
