#include "Feasibility.h"
#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "mlir/Analysis/Presburger/Simplex.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <bit>
#include <map>

using namespace kerf;
using enum TermKind;
using llvm::DynamicAPInt;

namespace {

constexpr unsigned maxDecisions = 400;
/// The search for an integer solution takes time that is exponential in their number.
constexpr unsigned maxSearchedVariables = 8;

/// Comparisons that are free of choices, and whether each holds.
using Assumptions = llvm::MapVector<Term, bool>;

/// The assumptions as linear inequalities. Whatever is not linear is a variable.
class LinearSystem {
public:
  LinearSystem(const Assumptions &assumptions, const TermFacts &facts) {
    for (auto [comparison, holds] : assumptions)
      requireLess(comparison->operands[!holds], comparison->operands[holds], holds);
    // Bounding one variable can add others.
    for (size_t next = 0; next < variables.size(); ++next)
      bound(variables[next], facts);
    orderReals();
  }

  ArrayRef<Term> unknowns() const { return variables.getArrayRef(); }

  /// Whether it has a solution in integers; nothing if that would take too long to find out.
  std::optional<bool> isSatisfiable() const {
    namespace presburger = mlir::presburger;
    presburger::IntegerPolyhedron system(
        presburger::PresburgerSpace::getSetSpace(variables.size()));
    for (const Row &row : rows) {
      SmallVector<DynamicAPInt> coefficients;
      for (Term variable : variables)
        coefficients.push_back(row.lookup(variable));
      coefficients.push_back(row.lookup(nullptr));
      system.addInequality(coefficients);
    }
    presburger::Simplex simplex(system);
    if (simplex.isEmpty() || simplex.getSamplePointIfIntegral())
      return !simplex.isEmpty();
    if (variables.size() > maxSearchedVariables)
      return std::nullopt;
    return !system.isIntegerEmpty();
  }

private:
  /// A sum that is not negative. Its constant is under the null key.
  using Row = llvm::DenseMap<Term, DynamicAPInt>;

  void accumulate(Row &row, Term term, const DynamicAPInt &factor) {
    auto [first, second, third] = term->operands;
    if (term->is(Integer) || term->is(Zero)) {
      row[nullptr] += factor * term->number;
    } else if (term->is(Add) || term->is(Element)) {
      accumulate(row, first, factor);
      accumulate(row, second, factor);
    } else if (term->is(Multiply) && second->is(Integer)) {
      accumulate(row, first, factor * second->number);
    } else {
      variables.insert(term);
      row[term] += factor;
    }
  }

  /// Requires `constant` plus the weighted terms not to be negative.
  void require(std::initializer_list<std::pair<Term, int64_t>> sum, int64_t constant) {
    Row row;
    row[nullptr] = DynamicAPInt(constant);
    for (auto [term, weight] : sum)
      accumulate(row, term, DynamicAPInt(weight));
    rows.push_back(std::move(row));
  }

  void requireLess(Term left, Term right, int64_t gap) { require({{right, 1}, {left, -1}}, -gap); }

  void bound(Term variable, const TermFacts &facts) {
    Type type = variable->type;
    if (variable->is(Quotient)) {
      int64_t divisor = variable->number;
      require({{variable->operands[0], 1}, {variable, -divisor}}, 0);
      require({{variable->operands[0], -1}, {variable, divisor}}, divisor - 1);
    }
    if (type && (type.isUnsignedInteger() || isBool(type)))
      require({{variable, 1}}, 0);
    if (int64_t end = type && isBool(type) ? 2 : facts.indices.lookup(variable))
      require({{variable, -1}}, end - 1);
  }

  /// Real constants keep only their order, with room between them for the variables.
  void orderReals() {
    std::map<double, Term> reals;
    for (Term variable : variables)
      if (variable->is(Real) && !std::isnan(std::bit_cast<double>(variable->number)))
        reals[std::bit_cast<double>(variable->number)] = variable;
    Term previous = nullptr;
    for (auto [value, constant] : reals)
      if (Term lower = std::exchange(previous, constant))
        requireLess(lower, constant, 1);
  }

  llvm::SetVector<Term> variables;
  std::vector<Row> rows;
};

class Search {
public:
  Search(Term goal, Terms &terms, const TermFacts &facts, int64_t &stepsLeft)
      : goal(goal), terms(terms), facts(facts), stepsLeft(stepsLeft) {}

  Feasibility run() {
    explore();
    if (isCutShort && best.answer == Feasibility::Never)
      best.answer = Feasibility::Undecided;
    return best;
  }

private:
  /// `term` without choices. Null if that takes a comparison, `open`, that is not yet assumed.
  Term resolve(Term term) {
    bool isArithmetic = term->kind >= Apply && term->kind <= Choice;
    if (!isArithmetic)
      return term;
    if (Term known = resolved.lookup(term))
      return known;
    Term result = term->is(Choice) ? resolveChoice(term) : resolveOperation(term);
    return resolved[term] = result;
  }

  Term resolveChoice(Term choice) {
    Term condition = resolve(choice->operands[0]);
    return condition ? resolve(choice->operands[condition->number ? 1 : 2]) : nullptr;
  }

  Term resolveOperation(Term term) {
    TermNode node = *term;
    for (Term &operand : node.operands)
      if (operand && !(operand = resolve(operand)))
        return nullptr;
    auto [left, right, unused] = node.operands;
    if (term->is(Add) || term->is(Multiply))
      return term->is(Add) ? terms.add(left, right) : terms.multiply(left, right);
    if (!term->is(Less))
      return terms.make(node);
    Term comparison = terms.less(left, right);
    if (comparison->is(Integer))
      return comparison;
    if (auto *assumed = assumptions.find(comparison); assumed != assumptions.end())
      return terms.integer(assumed->second);
    open = comparison;
    return nullptr;
  }

  /// The inputs and unknowns under `term`, looking into the addresses of inputs only if `deeply`.
  static llvm::SetVector<Term> leavesOf(Term term, bool deeply) {
    llvm::SetVector<Term> seen, leaves;
    seen.insert(term);
    for (size_t next = 0; next < seen.size(); ++next) {
      Term at = seen[next];
      bool isLeaf = at->is(Input) || at->is(Unknown) || at->is(Unset);
      if (isLeaf)
        leaves.insert(at);
      for (Term operand : at->operands)
        if (operand && (deeply || !isLeaf))
          seen.insert(operand);
    }
    return leaves;
  }

  /// Whether the variables are independent, as the linear system takes them to be.
  static bool isExact(const LinearSystem &system) {
    llvm::DenseSet<Term> used;
    for (Term variable : system.unknowns())
      if (!variable->is(Quotient))
        for (Term leaf : leavesOf(variable, false))
          if (!leaf->is(Input) || !used.insert(leaf).second)
            return false;
    return true;
  }

  /// Whether a value is taken to differ from several named constants, which may be all of its
  /// enumeration.
  bool passesEnumerators() const {
    return llvm::count_if(assumptions, [&](auto entry) {
             return entry.second && facts.enumeratorTests.contains(entry.first);
           }) > 1;
  }

  bool isUniform(Term comparison) const {
    return llvm::none_of(leavesOf(comparison, true), [&](Term leaf) {
      return facts.indices.contains(leaf) || leaf->is(Unknown);
    });
  }

  void explore() {
    isCutShort = ++decisions > maxDecisions || stepsLeft <= 0;
    if (isCutShort || best.answer == Feasibility::Possible)
      return;
    resolved.clear();
    Term outcome = resolve(goal);
    stepsLeft -= resolved.size();
    if (outcome && !outcome->number)
      return;
    LinearSystem system(assumptions, facts);
    Feasibility::Answer answer =
        isExact(system) && !passesEnumerators() ? Feasibility::Possible : Feasibility::Perhaps;
    if (answer <= best.answer)
      return;
    stepsLeft -= static_cast<int64_t>(assumptions.size() * system.unknowns().size());
    std::optional<bool> satisfiable = system.isSatisfiable();
    if (satisfiable == false)
      return;
    if (outcome) {
      answer = satisfiable ? answer : Feasibility::Perhaps;
      best = {answer,
              llvm::any_of(assumptions, [&](auto entry) { return isUniform(entry.first); })};
      return;
    }
    Term comparison = open;
    for (bool holds : {true, false}) {
      assumptions[comparison] = holds;
      explore();
    }
    assumptions.pop_back();
  }

  Term goal;
  Terms &terms;
  const TermFacts &facts;
  int64_t &stepsLeft;
  Assumptions assumptions;
  llvm::DenseMap<Term, Term> resolved;
  Term open = nullptr;
  unsigned decisions = 0;
  bool isCutShort = false;
  Feasibility best;
};

} // namespace

Feasibility kerf::feasibilityOf(Term condition, Terms &terms, const TermFacts &facts,
                                int64_t &stepsLeft) {
  return Search(condition, terms, facts, stepsLeft).run();
}
