#include "kerf/Dialect/Operators.h"

using namespace kerf;
using enum Precedence;

/// In the order of BinaryKind.
static constexpr std::pair<llvm::StringLiteral, Precedence> operators[] = {
    {"+", Additive},       {"-", Additive},    {"*", Multiplicative}, {"/", Multiplicative},
    {"%", Multiplicative}, {"<<", Shift},      {">>", Shift},         {"&", BitAnd},
    {"|", BitOr},          {"^", BitXor},      {"==", Equality},      {"!=", Equality},
    {"<", Relational},     {"<=", Relational}, {">", Relational},     {">=", Relational},
    {"&&", LogicalAnd},    {"||", LogicalOr},  {",", Comma},
};
static_assert(std::size(operators) == getMaxEnumValForBinaryKind() + 1);

StringRef kerf::spellingOf(BinaryKind kind) { return operators[static_cast<size_t>(kind)].first; }

Precedence kerf::precedenceOf(BinaryKind kind) {
  return operators[static_cast<size_t>(kind)].second;
}
