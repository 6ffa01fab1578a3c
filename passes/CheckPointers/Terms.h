// Symbolic values. Terms are interned, so two are the same value if they are the same pointer.

#ifndef KERF_PASSES_CHECKPOINTERS_TERMS_H
#define KERF_PASSES_CHECKPOINTERS_TERMS_H

#include "kerf/Dialect/Ops.h"
#include <array>
#include <set>

namespace kerf {

struct TermNode;
using Term = const TermNode *;

enum class TermKind {
  /// The constant `number`, and the constant whose bits it holds.
  Integer,
  Real,
  /// What a kernel is given: an argument, an index, or what the address in operand 0 holds.
  Input,
  /// A value that the walk has lost track of. It may be the address of a local.
  Unknown,
  /// An operation that is not modelled, told apart by `tag` and `number`.
  Apply,
  Add,
  Multiply,
  /// Operand 0 over the positive `number`.
  Quotient,
  /// 1 or 0. All conditions are made of these, constants and choices.
  Less,
  /// Operand 1 if operand 0 holds, else operand 2.
  Choice,
  /// The value of the variable `op` before it is set, and the zero or null that `op` makes.
  Unset,
  Zero,
  /// The aggregate in operand 0 with the part that operand 1 names set to operand 2.
  With,
  /// Addresses: of local object `number`, which `op` declares; of the part of operand 0 that
  /// operand 1 names; and of somewhere within operand 0. Operand 0 is never a choice.
  Object,
  Member,
  Element,
  Within,
};

struct TermNode {
  TermKind kind;
  int64_t number = 0;
  std::array<Term, 3> operands{};
  const void *tag = nullptr;
  Operation *op = nullptr;
  Type type;
  unsigned depth = 0;

  bool is(TermKind wanted) const { return kind == wanted; }
  bool isPart() const { return kind >= TermKind::Member; }
  /// The address that a part was derived from.
  Term root() const { return isPart() ? operands[0]->root() : this; }
};

class Terms {
public:
  Term make(TermNode node);
  Term integer(int64_t number) { return make({TermKind::Integer, number}); }
  Term real(double number);
  /// An `Input` or `Unknown` that equals no other.
  Term fresh(TermKind kind, Type type) { return make({kind, ++serial, {}, {}, {}, type}); }

  Term add(Term left, Term right);
  Term multiply(Term left, Term right);
  Term subtract(Term left, Term right) { return add(left, multiply(integer(-1), right)); }
  Term quotient(Term dividend, int64_t divisor);

  Term less(Term left, Term right);
  Term choice(Term condition, Term whenTrue, Term whenFalse);
  Term negate(Term condition) { return choice(condition, integer(0), integer(1)); }
  Term both(Term left, Term right) { return choice(left, right, integer(0)); }
  Term either(Term left, Term right) { return choice(left, integer(1), right); }
  Term differ(Term left, Term right) { return either(less(left, right), less(right, left)); }
  /// The condition that a number is not zero, or a pointer not null.
  Term isNonzero(Term value);

  /// `term` with each arm of its choices replaced.
  Term mapArms(Term term, llvm::function_ref<Term(Term)> replace);
  /// The distinct arms of its choices.
  SmallVector<Term> armsOf(Term term);

  /// The address of a part, and the address `count` elements on.
  Term part(TermKind kind, Term address, Term key);
  Term advance(Term address, Term count);
  /// The part of an aggregate value that `key` names.
  Term select(Term aggregate, Term key, Type type);

  /// The height of the tallest term. Whoever walks terms recursively must keep it in bounds.
  unsigned depth() const { return tallest; }

private:
  struct Order {
    bool operator()(const TermNode &left, const TermNode &right) const;
  };
  std::set<TermNode, Order> nodes;
  llvm::DenseMap<std::pair<Term, Term>, Term> selections;
  int64_t serial = 0;
  unsigned tallest = 0;
};

} // namespace kerf

#endif // KERF_PASSES_CHECKPOINTERS_TERMS_H
