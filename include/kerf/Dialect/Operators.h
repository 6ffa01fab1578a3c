// How both languages write the dialect's operators.

#ifndef KERF_DIALECT_OPERATORS_H
#define KERF_DIALECT_OPERATORS_H

#include "kerf/Dialect/Types.h"

namespace kerf {

/// How tightly an expression binds, from loosest to tightest.
enum class Precedence {
  Comma,
  Assignment,
  LogicalOr,
  LogicalAnd,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relational,
  Shift,
  Additive,
  Multiplicative,
  Prefix,
  Postfix,
};

StringRef spellingOf(BinaryKind kind);
Precedence precedenceOf(BinaryKind kind);

} // namespace kerf

#endif // KERF_DIALECT_OPERATORS_H
