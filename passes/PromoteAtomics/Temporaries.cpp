#include "Temporaries.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"

using namespace kerf;

static constexpr unsigned maxCheapOps = 8;

VarOp kerf::declareVariable(OpBuilder &builder, Location location, StringRef wanted, Type type,
                            Value init) {
  Operation *parent = builder.getInsertionBlock()->getParentOp();
  Operation *function = isa<FuncOp>(parent) ? parent : parent->getParentOfType<FuncOp>();
  return VarOp::create(builder, location, RefType::get(type, privateSpace(function)),
                       freshName(function, wanted), init);
}

VarOp kerf::declareFor(OpBuilder &builder, StringRef wanted, Value value) {
  value = skipImplicitCasts(value);
  mlir::OpOperand *use = value.use_empty() ? nullptr : &*value.use_begin();
  // The builder may stand at one of the ops that are about to move.
  Operation *marker = ScopeOp::create(builder, value.getLoc());
  moveTree(value.getDefiningOp(), marker->getBlock(), marker->getIterator());
  builder.setInsertionPointAfter(marker);
  marker->erase();
  value.getDefiningOp()->removeAttr(marks::parenthesized);
  VarOp variable = declareVariable(builder, value.getLoc(), wanted, value.getType(), value);
  if (use) {
    OpBuilder atUse(use->getOwner());
    use->set(LoadOp::create(atUse, value.getLoc(), variable));
  }
  return variable;
}

bool kerf::isCheap(Value value) {
  if (isVariable(value))
    return true;
  unsigned count = 0;
  bool onlyVariables = true;
  walkTree(value.getDefiningOp(), [&](Operation *op) {
    count += !isImplicit(op);
    // Arithmetic on a whole vector would be repeated for each of its components.
    onlyVariables &=
        !isa<BinaryOp, BuiltinOp, SelectOp>(op) || !isa<VecType>(op->getResult(0).getType());
    if (!isa<LoadOp>(op))
      return;
    Value place = op->getOperand(0);
    while (isa<MemberOp, SwizzleOp>(place.getDefiningOp()))
      place = place.getDefiningOp()->getOperand(0);
    onlyVariables &= isVariable(place);
  });
  return onlyVariables && count <= maxCheapOps && !hasSideEffects(value);
}

void kerf::encloseInSwitch(VarOp variable) {
  Block *block = variable->getBlock();
  if (!variable.getInit() || !isa<SwitchOp>(block->getParentOp()))
    return;
  auto label = std::find_if(variable->getIterator(), block->end(), llvm::IsaPred<CaseOp>);
  if (label == block->end())
    return;
  Operation *first = firstOpOf(variable), *end = firstOpOf(&*label);
  OpBuilder builder(first);
  Block *inner = ScopeOp::create(builder, variable.getLoc()).getBody();
  inner->getOperations().splice(inner->end(), block->getOperations(), first->getIterator(),
                                end->getIterator());
}

static bool isInLoopStep(Operation *statement) {
  auto loop = dyn_cast<LoopOp>(statement->getParentOp());
  return loop && statement->getParentRegion() != &loop.getBody();
}

Temporaries::Temporaries(Operation *anchor)
    : builder(anchor), anchor(anchor), statement(statementOf(anchor)) {
  if (isInLoopStep(statement))
    statement = statement->getParentOp();
  canHoist = anchor->getBlock() == statement->getBlock();
  for (Operation *op = anchor; canHoist && op != statement; op = *op->user_begin()) {
    auto user = dyn_cast<BinaryOp>(*op->user_begin());
    canHoist = !user || user.getKind() != BinaryKind::Comma;
  }
}

Value Temporaries::keep(Value value, StringRef name) {
  if (isCheap(value)) {
    kept.push_back(value);
    return value;
  }
  if (canHoist) {
    OpBuilder before(firstOpOf(statement));
    VarOp variable = declareFor(before, name, value);
    variables.push_back(variable);
    bool wasConverted = value != variable.getInit();
    kept.push_back(wasConverted ? value : variable->user_begin()->getResult(0));
    return kept.back();
  }
  // A `for` loop's own variables stand in a scope that has room for nothing else.
  Operation *outer = isImplicit(statement->getParentOp()) ? statement->getParentOp() : statement;
  OpBuilder before(firstOpOf(outer));
  VarOp variable = declareVariable(before, value.getLoc(), name, value.getType());
  assignments.push_back(AssignOp::create(builder, value.getLoc(), variable, value));
  kept.push_back(LoadOp::create(builder, value.getLoc(), variable));
  return kept.back();
}

Value Temporaries::use(Value kept) { return cloneTree(builder, kept); }

void Temporaries::replaceAnchor(Value result) {
  for (Value assignment : llvm::reverse(assignments))
    result = BinaryOp::create(builder, anchor->getLoc(), BinaryKind::Comma, assignment, result);
  // The anchor's operands go with it, and the others that were only copied must go here.
  for (Value value : kept)
    if (!isVariable(value) && value.use_empty())
      eraseTree(value.getDefiningOp());
  replaceTree(anchor, result);
  for (VarOp variable : variables)
    encloseInSwitch(variable);
}

void Temporaries::replaceAnchorByAll(ArrayRef<Value> results) {
  Value all = results.front();
  if (!canHoist)
    for (Value result : results.drop_front())
      all = BinaryOp::create(builder, anchor->getLoc(), BinaryKind::Comma, all, result);
  replaceAnchor(all);
}
