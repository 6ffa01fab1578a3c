// Decides whether a run of statements is one update of a location, and where its atomic can stand.

#include "kerf/Analysis/UpdatePlan.h"
#include "kerf/Dialect/Trees.h"

using namespace kerf;
using mlir::OpOperand;

SmallVector<Value> kerf::conjunctionTerms(Value condition) {
  auto both = condition.getDefiningOp<LogicalOp>();
  if (!both || both.getIsOr())
    return {condition};
  SmallVector<Value> terms = conjunctionTerms(both.getLhs());
  llvm::append_range(terms, conjunctionTerms(yielded(both.getRhs())));
  return terms;
}

Type kerf::locationType(Value location) {
  auto pointer = dyn_cast<PointerType>(location.getType());
  Type type = pointer ? pointer.getElement() : valueType(location.getType());
  return isa<AtomicType>(type) ? scalarType(type) : type;
}

bool kerf::isAtomicBump(Operation *op) {
  auto atomic = dyn_cast<AtomicOp>(op);
  return atomic && atomic->use_empty() && commute(atomic.getKind(), AtomicKind::Add) &&
         isa<mlir::IntegerType>(atomic.getType());
}

static bool isAtomicLoad(Operation *op) {
  auto atomic = dyn_cast<AtomicOp>(op);
  return atomic && atomic.getKind() == AtomicKind::Load;
}

static bool isStore(Operation *op) {
  return isPlainStore(op) || (isa<AtomicOp>(op) && !isAtomicLoad(op));
}

/// The op that reads or writes by way of `use`. On class types, `a > b ? a : b` chooses a place
/// first.
static Operation *accessOf(OpOperand &use) {
  Operation *user = finalUse(use)->getOwner();
  Operation *choice = isa<YieldOp>(user) ? user->getParentOp() : nullptr;
  bool isLoaded = choice && choice->hasOneUse() && isa<LoadOp>(*choice->user_begin());
  return isLoaded ? *choice->user_begin() : user;
}

static bool canTakeOver(OpOperand &use, EffectFinder &effects) {
  if (auto atomic = dyn_cast<AtomicOp>(use.getOwner())) {
    AtomicKind kind = atomic.getKind();
    return use.getOperandNumber() == 0 && !atomic.getPromoted() &&
           (kind == AtomicKind::Load || kind == AtomicKind::Store || isAtomicBump(atomic));
  }
  if (!isa<RefType>(use.get().getType()))
    return false;
  Operation *user = finalUse(use)->getOwner();
  if (auto call = dyn_cast<CallOp>(user)) {
    bool givesAddress = isa<PointerType>(call.getType()) ||
                        (isa<RefType>(call.getType()) && !call->use_empty() &&
                         !isa<LoadOp>(finalUse(*call->use_begin())->getOwner()));
    return effects.onlyReads(call) && !givesAddress;
  }
  return isa<LoadOp>(accessOf(use)) || isPlainStore(use.getOwner());
}

SmallVector<OpOperand *> kerf::accessesTo(Operation *store, Operation *root,
                                          EffectFinder &effects) {
  Type type = locationType(store->getOperand(0));
  PlacePath location = effects.exactPath(store->getOperand(0));
  SmallVector<OpOperand *> uses;
  walkTree(root, [&](Operation *op) {
    for (OpOperand &use : op->getOpOperands()) {
      if (!isa<RefType, PointerType>(use.get().getType()) || locationType(use.get()) != type)
        continue;
      if (&use == &store->getOpOperand(0) ||
          (canTakeOver(use, effects) && effects.samePath(location, effects.exactPath(use.get()))))
        uses.push_back(&use);
    }
  });
  return uses;
}

namespace {

/// A term of the condition of an `if`, a loop, a switch, or a statement without regions.
struct Unit {
  Operation *op;
  /// The statement of the span that it is in.
  Operation *statement;
  /// The `if`, for a term of its condition.
  IfOp decides;
  /// It reads the old value, or a variable that depends on it.
  bool touches = false;
  /// Whether it runs depends on the old value.
  bool controlled = false;
  SmallVector<Operation *, 1> stores;

  bool isJump() const { return isa<BreakOp, ContinueOp, ReturnOp>(op); }
};

class Fusion {
public:
  Fusion(ArrayRef<Operation *> statements, Operation *store, EffectFinder &effects)
      : effects(effects), store(store), block(statements.front()->getBlock()) {
    plan->statements.assign(statements.begin(), statements.end());
  }
  std::optional<Update> run(bool checkWinner = true);

private:
  bool findAccesses();
  bool isUndisturbed();
  bool isFirstAccessCertain();
  bool isAccumulator();
  void addUnits(Operation *op, Operation *statement, bool controlled, SmallVectorImpl<Unit> &list);
  bool touches(Operation *root);
  void choosePoint();
  bool isBeforePoint(const Unit &unit) { return unit.statement->isBeforeInBlock(plan->point); }
  bool buildSlice();
  bool addOperand(Value operand, bool canHoist);
  bool sliceCanRunAtPoint();
  void findCarriedIn();
  bool findUses();
  bool winnerStoresElsewhere();
  bool isHarmless(Operation *write);
  bool isRealUpdate();
  bool canBeWritten();
  bool isInSpan(Operation *op) {
    Operation *outer = block->findAncestorOpInBlock(*op);
    return outer && llvm::is_contained(plan->statements, statementOf(outer));
  }

  EffectFinder &effects;
  Operation *store;
  Block *block;
  PlacePath location;
  Update update;
  std::shared_ptr<UpdatePlan> plan = std::make_shared<UpdatePlan>();
  llvm::DenseSet<Operation *> accesses;
  SmallVector<Unit> units;
  /// A jump that depends on the old value has been passed.
  bool mayHaveLeft = false;
  /// The inputs of the slice.
  Effects needed;
};

} // namespace

bool Fusion::findAccesses() {
  for (Operation *statement : plan->statements)
    llvm::append_range(plan->uses, accessesTo(store, statement, effects));
  for (OpOperand *use : plan->uses) {
    Operation *access = accessOf(*use);
    update.mentions.push_back(use->get());
    bool isNew = accesses.insert(access).second;
    if (isNew && isStore(access))
      update.stores.push_back(access);
    else if (isNew)
      update.reads.push_back(access);
    // `std::max(*p, x)` returns a reference, so the read may come after the call.
    if (isNew && isa<CallOp>(access) && isa<RefType>(access->getResult(0).getType()) &&
        !access->use_empty()) {
      update.reads.push_back(accessOf(*access->use_begin()));
      accesses.insert(update.reads.back());
    }
    for (Operation *op = access; op->getBlock() != block;) {
      op = op->getParentOp();
      bool isExpression = isa<LogicalOp, SelectOp>(op);
      if (isExpression ? isStore(access) : !isa<IfOp, ScopeOp>(op))
        return false;
    }
  }
  update.store = update.stores.back();
  return !update.reads.empty() || !isa<AssignOp, AtomicOp>(update.stores.front());
}

/// Whether the address stays the same, and nothing else writes there or synchronises.
bool Fusion::isUndisturbed() {
  Effects address = effects.effectsOf(plan->uses.front()->get());
  if (!address.isPure())
    return false;
  for (Operation *statement : plan->statements) {
    const Effects &inner = effects.effectsOf(statement);
    Effects others = inner;
    llvm::erase_if(others.writes, [&](auto &write) { return accesses.contains(write.op); });
    others.assigned.remove_if([&](Value variable) {
      return location.isPrivate() && variable.getDefiningOp() == location.root;
    });
    if (inner.synchronises || isa<CaseOp>(statement) || effects.disturbs(others, address))
      return false;
    for (const Effects::Touch &write : others.writes)
      if (update.stores.size() > 1 || effects.mayOverlap(write.path, location))
        return false;
  }
  // As in `a[a[0]] = a[a[0]] + 1`, where the store may move the location.
  return (update.stores.size() == 1 && isInSpan(update.store) && update.store->use_empty()) ||
         llvm::none_of(address.reads, [&](const Effects::Touch &read) {
           return read.path.root && effects.mayOverlap(read.path, location);
         });
}

/// The atomic is made whenever the span is entered, so the address must be known to be good.
bool Fusion::isFirstAccessCertain() {
  auto putFirst = [&](auto isCertain) {
    auto *found = llvm::find_if(plan->uses, isCertain);
    if (found != plan->uses.end())
      std::rotate(plan->uses.begin(), found, found + 1);
    return found != plan->uses.end();
  };
  Operation *first = plan->statements.front();
  if (putFirst([&](OpOperand *use) {
        return use->getOwner()->getBlock() == block && statementOf(use->getOwner()) == first;
      }))
    return true;
  auto guard = dyn_cast<IfOp>(first);
  if (!guard || plan->statements.size() > 1 || !guard.getElseRegion().empty())
    return false;
  for (Value term : conjunctionTerms(guard.getCondition())) {
    SmallVector<OpOperand *> uses = accessesTo(store, term.getDefiningOp(), effects);
    if (!uses.empty())
      return putFirst([&](OpOperand *use) {
        return llvm::is_contained(uses, use) &&
               use->getOwner()->getBlock() == term.getParentBlock();
      });
    ++plan->leadingTerms;
  }
  return false;
}

/// The update of the private `variable` that `use` belongs to, if it stands alone.
static std::optional<Update> updateAround(OpOperand &use, EffectFinder &effects) {
  Operation *statement = statementOf(use.getOwner()), *store = nullptr;
  walkTree(statement, [&](Operation *op) {
    if (isPlainStore(op) && op->getOperand(0) == use.get())
      store = op;
  });
  if (!store)
    return std::nullopt;
  if (auto guard = dyn_cast<IfOp>(statement->getParentOp()))
    if (std::optional<Update> guarded = fuseStatements({guard.getOperation()}, store, effects))
      return guarded;
  return fuseStatements({statement}, store, effects);
}

bool Fusion::isAccumulator() {
  if (plan->uses.size() != 2 || !isa<LoadOp>(plan->uses.front()->getOwner()) ||
      store != plan->statements.back() || !isa<AssignOp>(store) || location.isPrivate())
    return false;
  auto variable = dyn_cast<VarOp>(plan->statements.front());
  auto result = store->getOperand(1).getDefiningOp<LoadOp>();
  if (!variable || !result || result.getPlace() != variable.getPlace() ||
      variable.getInit() != update.reads.front()->getResult(0))
    return false;
  std::optional<AtomicKind> kind;
  bool isNested = false;
  for (OpOperand &use : variable->getUses()) {
    if (use.getOwner() == result)
      continue;
    std::optional<Update> step = updateAround(use, effects);
    if (!isInSpan(use.getOwner()) || !step || step->valueUsed || !step->kind ||
        !llvm::is_contained(step->plan->uses, &use) || step->plan->steps.size() != 1 ||
        !step->plan->steps.front().path.empty() ||
        !commute(*step->kind, kind.value_or(*step->kind)))
      return false;
    // An integer that is bumped by fractions is rounded towards zero from where it stands.
    Type operand = scalarType(step->plan->steps.front().operand->type);
    if (isa<mlir::FloatType>(operand) != isa<mlir::FloatType>(scalarType(result.getType())))
      return false;
    kind = *step->kind == AtomicKind::Sub ? AtomicKind::Add : step->kind;
    isNested |= use.getOwner()->getParentOfType<LoopOp>() != store->getParentOfType<LoopOp>();
  }
  if (!isNested || isBool(result.getType()) || isa<PointerType>(result.getType()))
    return false;
  plan->form = UpdatePlan::Form::Accumulator;
  update.kind = kind;
  return true;
}

bool Fusion::touches(Operation *root) {
  bool found = false;
  walkTree(root, [&](Operation *op) {
    found |= accesses.contains(op) && (!isStore(op) || !isa<AssignOp>(op));
    found |= llvm::any_of(op->getOperands(), [&](Value v) { return plan->tainted.contains(v); });
  });
  return found;
}

/// Lists the units under `op` in order, and follows the old value through their variables.
void Fusion::addUnits(Operation *op, Operation *statement, bool controlled,
                      SmallVectorImpl<Unit> &list) {
  auto addUnit = [&](Operation *root, IfOp decides) {
    Unit unit{root, statement, decides, touches(root), controlled || mayHaveLeft};
    walkTree(root, [&](Operation *inner) {
      if (accesses.contains(inner) && isStore(inner))
        unit.stores.push_back(inner);
    });
    const Effects &own = effects.effectsOf(root);
    // Whatever a store's operands set is set before the old value is needed.
    bool passesOn = unit.touches && !llvm::is_contained(unit.stores, root);
    if (passesOn || (unit.controlled && !isa<VarOp>(root)))
      for (Value variable : own.assigned)
        if (!location.isPrivate() || variable.getDefiningOp() != location.root)
          plan->tainted.insert(variable);
    mayHaveLeft |= own.jumps && (unit.controlled || (unit.touches && !unit.isJump()));
    list.push_back(unit);
    return unit.touches;
  };
  if (!isa<IfOp, ScopeOp>(op)) {
    addUnit(op, nullptr);
    return;
  }
  if (auto guard = dyn_cast<IfOp>(op)) {
    SmallVector<Value> terms = conjunctionTerms(guard.getCondition());
    for (Value term : llvm::drop_begin(terms, op == statement ? plan->leadingTerms : 0))
      controlled |= addUnit(term.getDefiningOp(), guard);
  }
  for (Region &region : op->getRegions())
    if (!region.empty())
      for (Operation *inner : statementsOf(region.front()))
        addUnits(inner, statement, controlled, list);
}

/// The atomic goes as late as it can: at the first store, or the first real use of the old value.
void Fusion::choosePoint() {
  for (Operation *statement : plan->statements) {
    plan->point = statement;
    const Effects &own = effects.effectsOf(statement);
    auto inside = llvm::make_filter_range(
        units, [&](const Unit &unit) { return unit.statement == statement; });
    if (llvm::any_of(inside, [](const Unit &unit) { return !unit.stores.empty(); }))
      return;
    bool sinks = touches(statement) || llvm::any_of(own.assigned, [&](Value variable) {
                   return plan->tainted.contains(variable);
                 });
    if (sinks && (!own.isRepeatable() || own.jumps))
      return;
    if (sinks)
      plan->sinkers.push_back(statement);
    else if (llvm::any_of(plan->sinkers, [&](Operation *sinker) {
               const Effects &moved = effects.effectsOf(sinker);
               return effects.disturbs(own, moved) || effects.disturbs(moved, own);
             }))
      return;
  }
}

static void addInputs(Effects &inputs, const Effects &more) {
  inputs.named.insert_range(more.named);
  llvm::append_range(inputs.reads, more.reads);
}

/// Takes an operand of a store into the slice, less the parts that must be evaluated just once.
bool Fusion::addOperand(Value operand, bool canHoist) {
  Effects own = effects.effectsOf(operand);
  if (own.isPure()) {
    addInputs(needed, own);
    return true;
  }
  Operation *op = operand.getDefiningOp();
  if (!touches(op) && !isa<RefType>(operand.getType())) {
    plan->impureOperands.push_back(operand);
    return canHoist;
  }
  auto call = dyn_cast<CallOp>(op);
  auto builtin = dyn_cast<BuiltinOp>(op);
  auto binary = dyn_cast<BinaryOp>(op);
  bool isPureItself =
      isa<UnaryOp, CastOp, ConstructOp, TemporaryOp>(op) ||
      (binary && binary.getKind() != BinaryKind::Comma) ||
      (builtin && llvm::is_contained({"min", "max", "fma", "clamp", "mix"}, builtin.getName())) ||
      (call && effects.onlyReads(call));
  return isPureItself &&
         llvm::all_of(op->getOperands(), [&](Value inner) { return addOperand(inner, canHoist); });
}

bool Fusion::buildSlice() {
  auto include = [&](Operation *op, const Unit &unit) {
    plan->slice.insert(op);
    for (Operation *outer = unit.op; outer->getBlock() != block;)
      plan->slice.insert(outer = outer->getParentOp());
  };
  size_t storesAhead = 0;
  for (const Unit &unit : llvm::reverse(units)) {
    if (isBeforePoint(unit) && !llvm::is_contained(plan->sinkers, unit.statement))
      continue;
    const Effects &own = effects.effectsOf(unit.op);
    auto isNeeded = [&](Value variable) { return needed.named.contains(variable); };
    if (unit.decides) {
      if (!unit.stores.empty() || (plan->slice.contains(unit.decides) && !own.isPure()) ||
          llvm::any_of(own.assigned, isNeeded))
        return false;
      if (plan->slice.contains(unit.decides))
        addInputs(needed, own);
    } else if (!unit.stores.empty()) {
      Operation *inner = unit.stores.front();
      // What the rest of the statement sets would be missing from the slice.
      if (unit.stores.size() > 1 || (llvm::any_of(own.assigned, isNeeded) && storesAhead > 0))
        return false;
      ++storesAhead;
      include(inner, unit);
      if (!isa<IncrementOp>(inner) && !addOperand(inner->getOperand(1), unit.op == plan->point))
        return false;
    } else if (own.jumps && storesAhead > 0) {
      if (!unit.isJump() || storesAhead < update.stores.size())
        return false;
      include(unit.op, unit);
    } else if (llvm::any_of(own.assigned, isNeeded)) {
      auto variable = dyn_cast<VarOp>(unit.op);
      if (!own.isRepeatable() || (variable && variable.getShared()))
        return false;
      include(unit.op, unit);
      addInputs(needed, own);
      plan->carried.insert_range(own.assigned);
    }
  }
  return true;
}

bool Fusion::sliceCanRunAtPoint() {
  // The sinkers will run after the store.
  for (Operation *sinker : plan->sinkers)
    for (const Effects::Touch &read : effects.effectsOf(sinker).reads)
      if (update.valueUsed && !accesses.contains(read.op) &&
          effects.mayOverlap(read.path, location))
        return false;
  // Where the atomic stands at the only store, nothing changes its order.
  if (plan->point == update.store && update.stores.size() == 1 && plan->impureOperands.empty())
    return true;
  llvm::erase_if(needed.reads, [&](auto &read) { return accesses.contains(read.op); });
  Effects memory;
  memory.reads = needed.reads;
  size_t storesAhead = update.stores.size();
  for (const Unit &unit : units) {
    if (isBeforePoint(unit))
      continue;
    Effects own = effects.effectsOf(unit.op);
    auto isOwnAccess = [&](const Effects::Touch &touch) { return accesses.contains(touch.op); };
    llvm::erase_if(own.writes, isOwnAccess);
    llvm::erase_if(own.reads, isOwnAccess);
    storesAhead -= unit.stores.size();
    if (storesAhead > 0 && effects.disturbs(own, memory))
      return false;
    // Such a read would see the new value too early, or never. In the operand of a lone store it
    // is taken into the slice, and comes first.
    bool comesFirst = unit.op == update.store ||
                      (plan->slice.contains(unit.op) && !update.valueUsed) ||
                      (unit.decides && plan->slice.contains(unit.decides) && !update.valueUsed);
    if ((update.stores.size() > 1 || !comesFirst) && llvm::any_of(own.reads, [&](auto &read) {
          return effects.mayOverlap(read.path, location);
        }))
      return false;
    if (storesAhead == 0)
      break;
  }
  for (Value operand : plan->impureOperands) {
    Effects own = effects.effectsOf(operand);
    auto isCarried = [&](Value variable) { return plan->carried.contains(variable); };
    if (effects.disturbs(own, needed) || llvm::any_of(own.named, isCarried))
      return false;
  }
  return true;
}

void Fusion::findCarriedIn() {
  for (Value variable : plan->carried) {
    if (plan->slice.contains(variable.getDefiningOp()) ||
        llvm::any_of(plan->slice, [&](Operation *op) {
          return isa<LoopOp, SwitchOp>(op) && op->isAncestor(variable.getDefiningOp());
        }))
      continue;
    const Unit *first = llvm::find_if(units, [&](const Unit &unit) {
      return effects.effectsOf(unit.op).named.contains(variable);
    });
    auto assign = dyn_cast<AssignOp>(first->op);
    if (!assign || first->op != first->statement || !plan->slice.contains(assign) ||
        assign.getPlace() != variable ||
        effects.effectsOf(assign.getValue()).named.contains(variable))
      plan->carriedIn.insert(variable);
  }
}

/// Finds whether the value serves anything else. It must not serve threads that are known not to
/// store: those read what another thread writes, which calls for a barrier and not for an atomic.
bool Fusion::findUses() {
  SmallVector<Operation *> users;
  for (const Unit &unit : units) {
    bool inSlice = plan->slice.contains(unit.decides ? IfOp(unit.decides) : unit.op);
    bool matters = unit.controlled && !unit.decides &&
                   !(isa<VarOp>(unit.op) && effects.effectsOf(unit.op).isRepeatable());
    bool leaves = unit.isJump() && (unit.controlled || unit.touches);
    if (leaves || (!inSlice && (unit.touches || matters || !unit.stores.empty())))
      users.push_back(unit.op);
  }
  for (Value variable : plan->tainted) {
    for (Operation *user : variable.getUsers())
      if (!isInSpan(user))
        users.push_back(user);
    if (plan->carriedIn.contains(variable))
      users.push_back(variable.getDefiningOp());
  }
  update.valueUsed = !users.empty();
  return llvm::all_of(units, [&](const Unit &unit) {
    IfOp guard = unit.decides;
    if (!guard || unit.touches || !plan->slice.contains(guard) ||
        llvm::none_of(plan->slice, [&](Operation *op) {
          return guard->isProperAncestor(op) &&
                 (accesses.contains(op) || isa<BreakOp, ContinueOp, ReturnOp>(op));
        }))
      return true;
    auto isInside = [&](Operation *op) { return guard->isAncestor(op); };
    // `sum += x; if (first) sum /= n;` is two phases, not one update.
    return llvm::all_of(users, isInside) &&
           (update.stores.size() == 1 || llvm::all_of(update.stores, isInside));
  });
}

/// Whether the write is right even if another thread updates the location before it is made.
bool Fusion::isHarmless(Operation *write) {
  auto assign = dyn_cast<AssignOp>(write);
  if (!assign)
    return !isa<CallOp, HelperOp, OpaqueOp>(write) &&
           !(isa<AtomicOp>(write) && llvm::is_contained({AtomicKind::Store, AtomicKind::Exchange},
                                                        cast<AtomicOp>(write).getKind()));
  if (skipImplicitCasts(assign.getValue()).getDefiningOp<ConstantOp>())
    return true;
  // As in `if (x < *low) *low = x; else if (x > *high) *high = x;`.
  for (Operation *span : {statementOf(write)->getParentOp(), statementOf(write)})
    if (isa<IfOp, AssignOp>(span))
      if (std::optional<Update> other = Fusion(span, write, effects).run(/*checkWinner=*/false))
        if (other->kind && commute(*other->kind, *other->kind))
          return true;
  // A slot that a counter hands out belongs to one thread.
  auto takesSlot = [&](auto &self, Value value) -> bool {
    if (auto variable = value.getDefiningOp<VarOp>())
      return variable.getInit() && self(self, variable.getInit());
    Operation *op = value.getDefiningOp();
    return isa<IncrementOp, AtomicOp>(op) ||
           llvm::any_of(op->getOperands(), [&](Value inner) { return self(self, inner); });
  };
  return takesSlot(takesSlot, assign.getPlace());
}

/// Whether the thread that wins also stores something that belongs with the value, like its index.
bool Fusion::winnerStoresElsewhere() {
  bool counts = update.kind && commute(*update.kind, AtomicKind::Add);
  counts |= llvm::all_of(plan->slice, [&](Operation *op) {
    if (!accesses.contains(op) || isa<IncrementOp, AtomicOp>(op))
      return !isa<AtomicOp>(op) || cast<AtomicOp>(op).getKind() != AtomicKind::Store;
    Value value = op->getOperand(1);
    auto sum = skipImplicitCasts(value).getDefiningOp<BinaryOp>();
    auto compound = dyn_cast<UpdateOp>(op);
    BinaryKind kind = compound ? compound.getKind() : sum ? sum.getKind() : BinaryKind::Comma;
    return (kind == BinaryKind::Add || kind == BinaryKind::Sub) && (compound || touches(sum));
  });
  if (counts || !update.valueUsed)
    return false;
  SmallVector<Unit> all = units;
  llvm::SetVector<Value> tainted = plan->tainted;
  for (Operation *op = plan->statements.back()->getNextNode(); op; op = op->getNextNode())
    if (isStatement(op))
      addUnits(op, nullptr, false, all);
  plan->tainted = std::move(tainted);
  return llvm::any_of(all, [&](const Unit &unit) {
    return unit.controlled &&
           llvm::any_of(effects.effectsOf(unit.op).writes, [&](const Effects::Touch &write) {
             return !accesses.contains(write.op) && !write.path.isPrivate() &&
                    !isHarmless(write.op);
           });
  });
}

/// Tells an update from a read that merely precedes a store, and from code that is already atomic.
bool Fusion::isRealUpdate() {
  auto atomic = dyn_cast<AtomicOp>(update.store);
  bool overwrites =
      isa<AssignOp>(update.store) || (atomic && atomic.getKind() == AtomicKind::Store);
  bool readsAtomically = llvm::all_of(update.reads, isAtomicLoad);
  if (!overwrites)
    return !atomic || !readsAtomically;
  Value value = update.store->getOperand(1);
  if (touches(value.getDefiningOp()))
    return true;
  bool isConstant = skipImplicitCasts(value).getDefiningOp<ConstantOp>();
  if (llvm::any_of(units, [&](const Unit &unit) {
        return unit.controlled && llvm::is_contained(unit.stores, update.store);
      }))
    return !(atomic && readsAtomically && isConstant && !update.valueUsed);
  // `next[i] = head[cell]; head[cell] = i;` is an exchange, but half of a swap is not.
  return update.kind == AtomicKind::Exchange && update.valueUsed && update.stores.size() == 1 &&
         !isConstant && !atomic && isa<mlir::IntegerType>(value.getType()) &&
         llvm::all_of(needed.reads, [&](const Effects::Touch &read) {
           return accesses.contains(read.op) || !effects.mayOverlap(read.path, location);
         });
}

std::optional<Update> Fusion::run(bool checkWinner) {
  location = effects.roughPath(store->getOperand(0));
  if (!findAccesses() || !isUndisturbed() || !isFirstAccessCertain())
    return std::nullopt;
  update.plan = plan;
  if (isAccumulator())
    return update;
  for (Operation *statement : plan->statements)
    addUnits(statement, statement, false, units);
  choosePoint();
  if (!buildSlice())
    return std::nullopt;
  findCarriedIn();
  if (!findUses() || !sliceCanRunAtPoint())
    return std::nullopt;
  matchAtomics(*plan, update, effects);
  auto kinds = llvm::map_range(plan->steps, [](const AtomicStep &step) { return step.kind; });
  if (!plan->steps.empty() && llvm::all_equal(kinds))
    update.kind = plan->steps.front().kind;
  if (!isRealUpdate() || (checkWinner && winnerStoresElsewhere()) || !canBeWritten())
    return std::nullopt;
  return update;
}

bool Fusion::canBeWritten() {
  // `if (mine.value > best->value) *best = mine;` keeps a value with its index.
  bool isGuarded = llvm::any_of(units, [](const Unit &unit) { return unit.controlled; });
  if (plan->steps.empty() && isGuarded && isa<StructType>(locationType(store->getOperand(0))))
    return false;
  // `v.zx` has no address to compare and exchange at.
  auto swizzle = store->getOperand(0).getDefiningOp<SwizzleOp>();
  if (plan->steps.empty() && swizzle && swizzle.getLanes().size() > 1)
    return false;
  // In MSL, a function that takes a reference to shared memory cannot be given a private copy.
  if ((plan->steps.empty() || update.valueUsed) && llvm::any_of(plan->uses, [](OpOperand *use) {
        return isa<CallOp>(accessOf(*use)) &&
               cast<RefType>(use->get().getType()).getSpace() != Space::Generic;
      }))
    return false;
  // The step of a `for` loop has room for one expression.
  auto loop = dyn_cast<LoopOp>(block->getParentOp());
  return !loop || block == &loop.getBody().front() ||
         (plan->steps.size() == 1 && update.kind && !plan->guard && !update.valueUsed &&
          plan->impureOperands.empty());
}

std::optional<Update> kerf::fuseStatements(ArrayRef<Operation *> statements, Operation *store,
                                           EffectFinder &effects) {
  return Fusion(statements, store, effects).run();
}
