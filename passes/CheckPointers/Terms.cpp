#include "Terms.h"
#include "llvm/ADT/SetVector.h"
#include <bit>

using namespace kerf;
using enum TermKind;

/// A bound beyond this, such as the `-FLT_MAX` that starts a maximum, is one that all data passes.
static constexpr double extreme = 1e30;

bool Terms::Order::operator()(const TermNode &left, const TermNode &right) const {
  auto key = [](const TermNode &node) {
    return std::tuple(node.kind, node.number, node.operands[0], node.operands[1], node.operands[2],
                      node.tag, node.op, node.type.getAsOpaquePointer());
  };
  return key(left) < key(right);
}

Term Terms::make(TermNode node) {
  node.depth = 0;
  for (Term operand : node.operands)
    if (operand)
      node.depth = std::max(node.depth, operand->depth + 1);
  tallest = std::max(tallest, node.depth);
  return &*nodes.insert(node).first;
}

Term Terms::real(double number) {
  return make({Real, std::bit_cast<int64_t>(number == 0 ? 0.0 : number)});
}

Term Terms::add(Term left, Term right) {
  if (left->is(Integer))
    std::swap(left, right);
  if (int64_t sum; left->is(Integer) && !llvm::AddOverflow(left->number, right->number, sum))
    return integer(sum);
  return right == integer(0) ? left : make({Add, 0, {left, right}});
}

Term Terms::multiply(Term left, Term right) {
  if (left->is(Integer))
    std::swap(left, right);
  if (int64_t product;
      left->is(Integer) && !llvm::MulOverflow(left->number, right->number, product))
    return integer(product);
  return right == integer(1) ? left : make({Multiply, 0, {left, right}});
}

Term Terms::quotient(Term dividend, int64_t divisor) {
  return dividend->is(Integer) ? integer(dividend->number / divisor)
                               : make({Quotient, divisor, {dividend}});
}

Term Terms::less(Term left, Term right) {
  auto valueOf = [](Term term) { return std::bit_cast<double>(term->number); };
  if (left == right)
    return integer(0);
  if (left->is(Integer) && right->is(Integer))
    return integer(left->number < right->number);
  if (left->is(Real) && right->is(Real))
    return integer(valueOf(left) < valueOf(right));
  if (left->is(Real) && std::abs(valueOf(left)) > extreme)
    return integer(valueOf(left) < 0);
  if (right->is(Real) && std::abs(valueOf(right)) > extreme)
    return integer(valueOf(right) > 0);
  return make({Less, 0, {left, right}});
}

Term Terms::choice(Term condition, Term whenTrue, Term whenFalse) {
  if (condition->is(Integer))
    return condition->number ? whenTrue : whenFalse;
  if (whenTrue == whenFalse)
    return whenTrue;
  if (whenTrue == integer(1) && whenFalse == integer(0))
    return condition;
  return make({Choice, 0, {condition, whenTrue, whenFalse}});
}

Term Terms::isNonzero(Term value) {
  return mapArms(value, [&](Term arm) {
    arm = arm->root();
    if (arm->is(Zero) || arm->is(Object))
      return integer(arm->is(Object));
    if (arm->is(Real))
      return integer(arm != real(0));
    return arm->is(Less) ? arm : differ(integer(0), arm);
  });
}

Term Terms::mapArms(Term term, llvm::function_ref<Term(Term)> replace) {
  if (!term->is(Choice))
    return replace(term);
  llvm::DenseMap<Term, Term> done;
  auto map = [&](auto &self, Term at) -> Term {
    if (Term known = done.lookup(at))
      return known;
    Term mapped = at->is(Choice) ? choice(at->operands[0], self(self, at->operands[1]),
                                          self(self, at->operands[2]))
                                 : replace(at);
    return done[at] = mapped;
  };
  return map(map, term);
}

SmallVector<Term> Terms::armsOf(Term term) {
  llvm::SmallSetVector<Term, 8> seen;
  seen.insert(term);
  SmallVector<Term> arms;
  for (size_t next = 0; next < seen.size(); ++next) {
    Term at = seen[next];
    if (at->is(Choice))
      seen.insert_range(ArrayRef(at->operands).drop_front());
    else
      arms.push_back(at);
  }
  return arms;
}

Term Terms::part(TermKind kind, Term address, Term key) {
  return mapArms(address, [&](Term arm) { return make({kind, 0, {arm, key}}); });
}

Term Terms::advance(Term address, Term count) {
  if (count == integer(0))
    return address;
  return mapArms(address, [&](Term arm) {
    if (arm->is(Element))
      return make({Element, 0, {arm->operands[0], add(arm->operands[1], count)}});
    return make({arm->root()->is(Object) ? Within : Element, 0, {arm, count}});
  });
}

Term Terms::select(Term aggregate, Term key, Type type) {
  if (aggregate->is(Unset) || aggregate->is(Zero))
    return aggregate;
  if (Term known = selections.lookup({aggregate, key}))
    return known;
  auto [first, second, third] = aggregate->operands;
  Term part;
  if (aggregate->is(Choice))
    part = choice(first, select(second, key, type), select(third, key, type));
  else if (aggregate->is(With) && second == key)
    part = third;
  else if (aggregate->is(With) && second->is(Integer) && key->is(Integer))
    part = select(first, key, type);
  else
    part = make({aggregate->is(Input) ? Input : Unknown, 0, {aggregate, key}, {}, {}, type});
  return selections[{aggregate, key}] = part;
}
