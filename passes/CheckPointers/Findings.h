// Judges the pointers that a walk meets, and words what is wrong with them.

#ifndef KERF_PASSES_CHECKPOINTERS_FINDINGS_H
#define KERF_PASSES_CHECKPOINTERS_FINDINGS_H

#include "Feasibility.h"
#include "Memory.h"
#include "kerf/Dialect/Diagnostics.h"

namespace kerf {

class PointerFindings {
public:
  PointerFindings(FuncOp kernel, Terms &terms, Memory &memory, Reporter &reporter)
      : kernel(kernel), terms(terms), memory(memory), reporter(reporter) {}

  /// `op` reads or writes at `address`.
  void checkAccess(Operation *op, Term address);
  /// `op` tests `pointer`, or stores it for others.
  void checkHasValue(Operation *op, Term pointer);
  /// `op` puts `value` where the objects numbered `from` and up are gone. `how` says where.
  void checkEscape(Operation *op, Term value, int64_t from, const Twine &how);
  /// Gives the findings. A warning is held back in case an error about the same pointer follows.
  void report();
  bool isExhausted() const { return stepsLeft <= 0; }

  TermFacts facts;
  /// The pointers that the kernel compares with null.
  llvm::DenseSet<Term> tested;
  /// The calls that led to the present function.
  SmallVector<CallOp> calls;

private:
  struct Finding {
    Operation *op;
    Diag diag;
    Severity severity;
    std::string text;
    SmallVector<Note> notes;
  };

  Term whenRootIs(Term address, Term root);
  Feasibility canHappen(Term condition);
  bool isSettled(Diag diag, Operation *subject);
  void add(Operation *subject, Finding finding);
  void checkUnset(Operation *op, Term address, Term root);
  void checkNull(Operation *op, Term address, Term root);
  void checkEnded(Operation *op, Term address, Term root);

  FuncOp kernel;
  Terms &terms;
  Memory &memory;
  Reporter &reporter;
  /// One finding of each kind for each declaration or null.
  llvm::MapVector<std::pair<unsigned, Operation *>, Finding> findings;
  /// The budget of one kernel's questions.
  int64_t stepsLeft = 5'000'000;
};

} // namespace kerf

#endif // KERF_PASSES_CHECKPOINTERS_FINDINGS_H
