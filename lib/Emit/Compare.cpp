// Walks the intended module and the imported output side by side. In each pair below, `a` is from
// the first and `b` from the second.

#include "kerf/Emit/Compare.h"
#include "Operands.h"
#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Helpers.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Structs.h"
#include "kerf/Dialect/Trees.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace kerf;

namespace {

/// What an op asks of an operand.
enum class Use {
  Value,
  /// It may be written, so a copy will not do.
  Place,
  /// A library function or helper takes it, and converts it to whatever its parameter is.
  Argument,
  /// The same for an offset, and for a helper that makes the implicit conversion itself.
  AsWritten,
};

class Comparison {
public:
  Comparison(ModuleOp intended, ModuleOp written, const SourceMap &sources)
      : intended(intended), written(written), sources(sources), target(targetOf(intended)),
        translated(isTranslation(intended)),
        constantsMayChange(llvm::any_of(sources.files, [](const SourceFile &file) {
          return file.text.contains("__LINE__") || file.text.contains("__COUNTER__");
        })) {
    intended.walk([&](FieldOp field) { constantsMayChange |= field->hasAttr(marks::flattened); });
  }

  /// Compares the first of `candidates` that fits, and removes it.
  void compareKernel(FuncOp kernel, SmallVectorImpl<FuncOp> &candidates);

  SmallVector<Difference> differences;

private:
  bool sameType(Type a, Type b);
  bool samePlace(RefType a, RefType b);
  bool sameStruct(StructOp a, StructOp b);
  bool sameGlobal(GlobalOp a, GlobalOp b);
  bool sameFunction(FuncOp a, FuncOp b);
  bool sameVariable(Operation *a, Operation *b);
  bool sameRegion(Region &a, Region &b);
  bool sameStatement(Operation *a, Operation *b);
  bool sameValue(Value a, Value b, Use use = Use::Value);
  /// Whether `b` is the address of the component `a`.
  bool sameComponent(Operation *a, BinaryOp b);
  bool sameValues(mlir::ValueRange a, mlir::ValueRange b, Use use);
  bool sameExpression(Operation *a, Operation *b);
  bool sameOperation(Operation *a, Operation *b);
  bool sameCall(CallOp a, CallOp b);
  bool sameMember(MemberOp a, MemberOp b);
  bool sameConstruction(ConstructOp a, ConstructOp b);
  /// Whether `b` spells `a` as a call of a helper or of the library.
  bool spells(Operation *a, Operation *b);
  /// Whether the text of `b` may rightly give another value in the output.
  bool mayChange(Operation *b) const;
  StructOp structOf(Type type, const mlir::SymbolTable &symbols) const;

  mlir::SymbolTable intended, written;
  const SourceMap &sources;
  Target target;
  bool translated;
  /// Whether the edits may change a folded constant: a line, or the size of a flattened struct.
  bool constantsMayChange;
  /// The pairs of declarations that are the same, or are still being compared.
  llvm::DenseMap<std::pair<Operation *, Operation *>, bool> declarations;
  llvm::SetVector<std::pair<FuncOp, FuncOp>> functions;
  llvm::DenseMap<Operation *, Operation *> variables;
};

} // namespace

StructOp Comparison::structOf(Type type, const mlir::SymbolTable &symbols) const {
  auto named = dyn_cast<StructType>(valueType(type));
  return named ? symbols.lookup<StructOp>(named.getSymbol().getAttr()) : StructOp();
}

bool Comparison::samePlace(RefType a, RefType b) {
  auto spaceOf = [](RefType place) {
    return place.getSpace() == Space::Generic ? Space::Thread : place.getSpace();
  };
  return (!target.platform().hasAddressSpaces || spaceOf(a) == spaceOf(b)) &&
         sameType(a.getElement(), b.getElement());
}

bool Comparison::sameType(Type a, Type b) {
  a = valueType(a);
  b = valueType(b);
  if (isa<AtomicType>(a) || isa<AtomicType>(b))
    return scalarType(a) == scalarType(b) || (isBool(scalarType(a)) && b.isInteger());
  // These are the types of helpers.
  if (isa<ForeignType>(a) || (translated && isa<TextureType, SamplerType>(a)))
    return true;
  if (a.getTypeID() != b.getTypeID())
    return false;
  if (auto pointer = dyn_cast<PointerType>(a))
    return samePlace(pointer.getPlace(), cast<PointerType>(b).getPlace());
  if (auto array = dyn_cast<ArrayType>(a))
    return array.getSize() == cast<ArrayType>(b).getSize() &&
           sameType(array.getElement(), cast<ArrayType>(b).getElement());
  if (auto vector = dyn_cast<VecType>(a))
    return vector.getSize() == cast<VecType>(b).getSize() && scalarType(a) == scalarType(b);
  return isa<StructType>(a) ? sameStruct(structOf(a, intended), structOf(b, written)) : a == b;
}

bool Comparison::sameStruct(StructOp a, StructOp b) {
  if (auto [known, isNew] = declarations.try_emplace({a, b}, true); !isNew)
    return known->second;
  // A lambda captures what its body names, in the order in which that does.
  if (a->hasAttr(marks::lambda) && !translated)
    return true;
  // A texture or a sampler takes other room in each language, and moves what follows it.
  bool keepsOffsets = translated;
  bool same =
      a.getIsUnion() == b.getIsUnion() &&
      llvm::equal(a.getOps<FieldOp>(), b.getOps<FieldOp>(), [&](FieldOp left, FieldOp right) {
        bool isInPlace = !keepsOffsets || left.getOffset() == right.getOffset();
        keepsOffsets &= layoutOf(left.getType(), a->getParentOfType<ModuleOp>(), &intended).size ==
                        layoutOf(right.getType(), b->getParentOfType<ModuleOp>(), &written).size;
        return (isInPlace || !keepsOffsets) && sameType(left.getType(), right.getType());
      });
  return declarations[{a, b}] = same;
}

bool Comparison::sameGlobal(GlobalOp a, GlobalOp b) {
  if (auto [known, isNew] = declarations.try_emplace({a, b}, true); !isNew)
    return known->second;
  // Two variables that look alike are still two.
  bool same = (a.getFixed() || variables.try_emplace(a, b).first->second == b) &&
              (target.isCUDA() || a.getFunctionConstant() == b.getFunctionConstant()) &&
              sameType(a.getType(), b.getType()) && sameRegion(a.getInit(), b.getInit());
  return declarations[{a, b}] = same;
}

bool Comparison::sameVariable(Operation *a, Operation *b) {
  variables[a] = b;
  auto left = cast<RefType>(a->getResult(0).getType());
  auto right = cast<RefType>(b->getResult(0).getType());
  if (!sameType(left, right) ||
      (left.getIsVolatile() && !right.getIsVolatile() && !isa<AtomicType>(innermostType(left))))
    return false;
  if (auto param = dyn_cast<ParamOp>(a)) {
    auto other = cast<ParamOp>(b);
    bool isBound = target.isMSL() && param->getParentOfType<FuncOp>().getKernel();
    return param.getReference() == other.getReference() &&
           (!isBound || param.getIndex() == other.getIndex()) &&
           (!isBound || !param.getBinding() || param.getBinding() == other.getBinding());
  }
  auto variable = cast<VarOp>(a), other = cast<VarOp>(b);
  if (variable.getShared() != other.getShared() || variable.isReference() != other.isReference())
    return false;
  // The type of a helper may have a constructor.
  if (!variable.getInit() || !other.getInit())
    return !variable.getInit() && (!other.getInit() || !isa<StructType>(innermostType(left)));
  return sameValue(variable.getInit(), other.getInit(),
                   variable.isReference() && !left.getIsConst() ? Use::Place : Use::Value);
}

bool Comparison::sameFunction(FuncOp a, FuncOp b) {
  size_t known = differences.size();
  bool same = sameType(a.getResultType(), b.getResultType()) &&
              llvm::equal(a.getParams(), b.getParams(),
                          [&](ParamOp left, ParamOp right) { return sameVariable(left, right); }) &&
              sameRegion(a.getRegion(), b.getRegion());
  if (!same && differences.size() == known)
    differences.push_back({a, b});
  return same;
}

bool Comparison::sameRegion(Region &a, Region &b) {
  if (yielded(a) || yielded(b)) {
    if (yielded(a) && yielded(b))
      return sameValue(yielded(a), yielded(b));
    // A loop with no condition may be written with `true`.
    std::optional<llvm::APFloat> given =
        yielded(b) ? normalOperand(yielded(b), written).constant : std::nullopt;
    return given && !given->isZero() && isa<LoopOp>(a.getParentOp());
  }
  SmallVector<Operation *> left = normalStatements(a), right = normalStatements(b);
  size_t before = differences.size();
  for (auto [one, other] : llvm::zip_longest(left, right)) {
    size_t known = differences.size();
    if (one && other && sameStatement(*one, *other))
      continue;
    if (differences.size() == known)
      differences.push_back({one.value_or(a.getParentOp()), other.value_or(nullptr)});
    if (left.size() != right.size())
      break;
  }
  return differences.size() == before;
}

bool Comparison::sameStatement(Operation *a, Operation *b) {
  if (a->hasTrait<TreeNode>() && b->hasTrait<TreeNode>())
    return sameExpression(a, b);
  if (a->getName() != b->getName())
    return false;
  if (isa<VarOp>(a))
    return sameVariable(a, b);
  if (auto loop = dyn_cast<LoopOp>(a);
      loop && (loop.getKind() == LoopKind::Do) != (cast<LoopOp>(b).getKind() == LoopKind::Do))
    return false;
  return sameValues(a->getOperands(), b->getOperands(),
                    isa<SwitchOp, CaseOp>(a) ? Use::Argument : Use::Value) &&
         llvm::equal(a->getRegions(), b->getRegions(),
                     [&](Region &left, Region &right) { return sameRegion(left, right); });
}

bool Comparison::mayChange(Operation *b) const {
  const Origin *origin = originOf(b->getLoc());
  if (translated || !isa<ConstantOp, StringOp>(b))
    return false;
  // Such as `__LINE__`, `__func__` and a macro's `#condition`.
  if (!origin || !origin->text)
    return true;
  StringRef text = sources.text(origin->text);
  return isa<StringOp>(b) ? !text.ends_with("\"")
                          : constantsMayChange && !llvm::isDigit(text.front());
}

bool Comparison::sameValue(Value a, Value b, Use use) {
  Type wanted = valueType(b.getType());
  if (use == Use::AsWritten) {
    auto conversion = a.getDefiningOp<CastOp>();
    bool isLeftOut =
        conversion && isImplicit(conversion) && conversion.getOperand().getType() == wanted;
    return sameValue(isLeftOut ? conversion.getOperand() : a, b, Use::Argument);
  }
  bool converts = use == Use::Argument && scalarType(wanted).isIntOrFloat() &&
                  scalarType(valueType(a.getType())).isIntOrFloat();
  Operand left = normalOperand(a, intended, converts ? wanted : Type());
  Operand right = normalOperand(b, written);
  if (left.constant && right.constant)
    return left.constant->bitwiseIsEqual(*right.constant) ||
           (left.constant->isNaN() && right.constant->isNaN()) || mayChange(right.core);
  if (isa<StringOp>(left.core) && isa<StringOp>(right.core))
    return sameOperation(left.core, right.core);
  if (use == Use::Argument && isa<ArrayType>(valueType(a.getType())) && isa<PointerType>(wanted))
    left.addIndirection(Step::AddressOf);
  // A builtin on a narrow type may be computed in a wide one.
  if (isa<BuiltinOp>(left.core) && !right.steps.empty() &&
      right.steps.front().kind == Step::Convert &&
      right.steps.front().type == left.core->getResult(0).getType() &&
      right.steps.front().type != right.core->getResult(0).getType())
    right.steps.erase(right.steps.begin());
  // MSL has no pointer to a component, so an offset is added to one to the vector.
  bool isComponent = isa<SwizzleOp, SubscriptOp>(left.core) && isa<BinaryOp>(right.core);
  if (isComponent && !right.steps.empty() && right.steps.front().kind == Step::Deref)
    right.steps.erase(right.steps.begin());
  else if (isComponent)
    right.steps.insert(right.steps.begin(), {Step::AddressOf});
  if (use == Use::Place && left.isCopy != right.isCopy &&
      isa<RefType>(left.core->getResult(0).getType()))
    return false;
  auto sameStep = [&](Step one, Step other) {
    return one.kind == other.kind && (one.kind == Step::Deref || one.kind == Step::AddressOf ||
                                      sameType(one.type, other.type));
  };
  return llvm::equal(left.steps, right.steps, sameStep) &&
         (use == Use::Argument || sameType(a.getType(), b.getType())) &&
         (isComponent             ? sameComponent(left.core, cast<BinaryOp>(right.core))
          : isVariable(left.core) ? variables.lookup(left.core) == right.core
                                  : sameExpression(left.core, right.core));
}

bool Comparison::sameComponent(Operation *a, BinaryOp b) {
  Value start = b.getLhs();
  while (auto conversion = start.getDefiningOp<CastOp>())
    start = conversion.getOperand();
  auto vector = start.getDefiningOp<AddressOfOp>();
  if (!vector || b.getKind() != BinaryKind::Add ||
      !sameType(a->getResult(0).getType(), cast<PointerType>(b.getType()).getElement()) ||
      !sameValue(a->getOperand(0), vector.getPlace(), Use::Place))
    return false;
  auto lanes = dyn_cast<SwizzleOp>(a);
  return lanes ? constantInteger(b.getRhs()) == lanes.getLanes().front()
               : sameValue(a->getOperand(1), b.getRhs(), Use::AsWritten);
}

bool Comparison::sameValues(mlir::ValueRange a, mlir::ValueRange b, Use use) {
  return llvm::equal(a, b, [&](Value left, Value right) { return sameValue(left, right, use); });
}

/// Whether the printer may write `op` as a call of `name`.
static bool isSpeltAs(Operation *op, StringRef name, Language language) {
  auto isName = [&](StringRef qualified) {
    return qualified.substr(qualified.find_last_of(":.") + 1) == name;
  };
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case([&](HelperOp helper) { return isName(helper.getName()); })
      .Case([&](BuiltinOp builtin) {
        SmallVector<StringRef> spellings;
        llvm::SplitString(builtin.getBuiltin().spellings(language), spellings, " |");
        return llvm::any_of(spellings, isName) ||
               name.starts_with(("each_" + builtin.getBuiltin().name).str());
      })
      .Case<BinaryOp, UpdateOp>([&](auto binary) {
        return name ==
               "operator" + spellingOf(binary.getKind()).str() + (isa<UpdateOp>(binary) ? "=" : "");
      })
      .Case([&](SwizzleOp) { return name == "swizzle" || name == "lanes"; })
      .Case([&](AssignOp) { return name == helperName(Helper::SetArray) || name == "operator="; })
      .Default([&](Operation *) { return name.starts_with("operator"); });
}

bool Comparison::spells(Operation *a, Operation *b) {
  // A helper that is an empty struct is called to make one.
  if (StructOp tag =
          isa<ConstructOp>(b) ? structOf(b->getResult(0).getType(), written) : StructOp())
    return a->getNumOperands() == 0 && supportCalled(a, intended) == tag.getSymName();
  std::optional<StringRef> called = supportCalled(b, written);
  if (called && translated && isa<ConstructOp>(a) && isa<SamplerType>(a->getResult(0).getType()))
    return true;
  if (!called || !isSpeltAs(a, *called, target.language) ||
      b->getNumOperands() < a->getNumOperands())
    return false;
  // What follows the arguments is the defaults of further parameters.
  return sameValues(a->getOperands(), b->getOperands().take_front(a->getNumOperands()),
                    translated ? Use::Argument : Use::AsWritten);
}

bool Comparison::sameExpression(Operation *a, Operation *b) {
  return a->getName() == b->getName() ? sameOperation(a, b) : !isa<CallOp>(a) && spells(a, b);
}

bool Comparison::sameCall(CallOp a, CallOp b) {
  FuncOp callee = calleeOf(a, &intended);
  functions.insert({callee, calleeOf(b, &written)});
  if (a->getNumOperands() != b->getNumOperands())
    return false;
  return llvm::all_of(
      llvm::zip(callee.getParams(), a.getArguments(), b.getArguments()), [&](auto argument) {
        auto [param, left, right] = argument;
        return sameValue(left, right,
                         param.getReference() && !param.getType().getIsConst() ? Use::Place
                                                                               : Use::Value);
      });
}

bool Comparison::sameMember(MemberOp a, MemberOp b) {
  StructOp left = structOf(a.getBase().getType(), intended);
  StructOp right = structOf(b.getBase().getType(), written);
  auto position = [](StructOp owner, StringRef name) {
    return std::distance(owner.getBody()->begin(), owner.field(name)->getIterator());
  };
  return (translated && left && right
              ? position(left, a.getField()) == position(right, b.getField())
              : a.getField() == b.getField()) &&
         sameValue(a.getBase(), b.getBase());
}

/// The elements of a struct or array, but for structs and arrays of zeros at the end, which `{}`
/// implies.
static mlir::ValueRange statedElements(ConstructOp made) {
  mlir::ValueRange elements = made.getElements();
  while (isa<StructType, ArrayType>(made.getType()) && !elements.empty()) {
    auto last = elements.back().getDefiningOp<ConstructOp>();
    if (!last || !isa<StructType, ArrayType>(last.getType()) || !statedElements(last).empty())
      break;
    elements = elements.drop_back();
  }
  return elements;
}

bool Comparison::sameConstruction(ConstructOp a, ConstructOp b) {
  // A lambda's body names its captures, and each name must find the same variable.
  if (isCapture(a)) {
    auto others = membersOf(b, written);
    return llvm::all_of(membersOf(a, intended), [&](std::pair<FieldOp, Value> capture) {
      auto *other = llvm::find_if(others, [&](std::pair<FieldOp, Value> each) {
        return each.first.getName() == capture.first.getName();
      });
      Operation *left = normalOperand(capture.second, intended).core;
      return other == others.end() || !isVariable(left) ||
             variables.lookup(left) == normalOperand(other->second, written).core;
    });
  }
  return a.getSettings() == b.getSettings() &&
         sameValues(statedElements(a), statedElements(b), Use::Value);
}

bool Comparison::sameOperation(Operation *a, Operation *b) {
  auto sameOperands = [&](Use use) { return sameValues(a->getOperands(), b->getOperands(), use); };
  auto sameProperties = [&] {
    return a->getName().compareOpProperties(a->getPropertiesStorage(), b->getPropertiesStorage());
  };
  if (!isa<AtomicOp, BuiltinOp, StringOp>(a) && !isCapture(a) &&
      !sameType(a->getResult(0).getType(), b->getResult(0).getType()))
    return false;
  return llvm::TypeSwitch<Operation *, bool>(a)
      .Case([&](CallOp call) { return sameCall(call, cast<CallOp>(b)); })
      .Case([&](MemberOp member) { return sameMember(member, cast<MemberOp>(b)); })
      .Case([&](ConstructOp made) { return sameConstruction(made, cast<ConstructOp>(b)); })
      // Its bits are taken, however it is spelt.
      .Case([&](ConstantOp number) { return number.getValue() == cast<ConstantOp>(b).getValue(); })
      .Case([&](StringOp) { return sameProperties() || mayChange(b); })
      .Case([&](OpaqueOp) { return sameOperands(Use::Argument); })
      .Case([&](GlobalRefOp named) {
        return sameGlobal(intended.lookup<GlobalOp>(named.getGlobal()),
                          written.lookup<GlobalOp>(cast<GlobalRefOp>(b).getGlobal()));
      })
      .Case([&](SwizzleOp lanes) {
        return lanes.getLanes() == cast<SwizzleOp>(b).getLanes() && sameOperands(Use::Value);
      })
      .Case([&](SubscriptOp element) {
        return sameValue(element.getBase(), b->getOperand(0)) &&
               sameValue(element.getIndex(), b->getOperand(1), Use::Argument);
      })
      .Case([&](BinaryOp binary) {
        // Promoting what is compared changes nothing.
        Type operand = binary.getLhs().getType();
        bool isPromoted = isComparison(binary.getKind()) && operand.isInteger() &&
                          operand.getIntOrFloatBitWidth() < 32;
        Use use = isa<PointerType>(binary.getType()) ? Use::AsWritten
                  : isPromoted                       ? Use::Argument
                                                     : Use::Value;
        return sameProperties() && sameOperands(use);
      })
      .Case([&](BuiltinOp) { return sameProperties() && sameOperands(Use::Argument); })
      .Case([&](AtomicOp atomic) {
        return atomic.getKind() == cast<AtomicOp>(b).getKind() && sameOperands(Use::Argument);
      })
      .Case([&](CompareExchangeOp) { return sameOperands(Use::Argument); })
      .Case([&](BarrierOp barrier) {
        // MSL's barriers have no mask, and CUDA's no flags.
        return target.isMSL() ? sameProperties()
                              : barrier.getScope() == cast<BarrierOp>(b).getScope() &&
                                    sameOperands(Use::Argument);
      })
      .Case([&](FenceOp) { return target.isMSL() || sameProperties(); })
      .Case<AssignOp, UpdateOp, IncrementOp>([&](auto) {
        return sameProperties() && sameValue(a->getOperand(0), b->getOperand(0), Use::Place) &&
               sameValues(a->getOperands().drop_front(), b->getOperands().drop_front(), Use::Value);
      })
      .Default([&](Operation *) {
        return sameProperties() && sameOperands(Use::Value) &&
               llvm::equal(a->getRegions(), b->getRegions(),
                           [&](Region &left, Region &right) { return sameRegion(left, right); });
      });
}

void Comparison::compareKernel(FuncOp kernel, SmallVectorImpl<FuncOp> &candidates) {
  size_t compared = functions.size();
  auto *match = llvm::find_if(candidates, [&](FuncOp candidate) {
    if (candidates.size() == 1)
      return true;
    size_t known = differences.size();
    bool fits = sameFunction(kernel, candidate);
    differences.truncate(known);
    while (functions.size() > compared)
      functions.pop_back();
    return fits;
  });
  if (candidates.empty()) {
    differences.push_back({kernel, nullptr});
    return;
  }
  // Overloads stand in the same order in both.
  if (match == candidates.end())
    match = candidates.begin();
  functions.insert({kernel, *match});
  candidates.erase(match);
  for (; compared < functions.size(); ++compared)
    sameFunction(functions[compared].first, functions[compared].second);
}

std::string kerf::writtenName(FuncOp kernel,
                              const llvm::DenseMap<Operation *, std::string> &names) {
  if (auto given = names.find(kernel); given != names.end())
    return given->second;
  auto spelling = marks::spelling.of(kernel);
  if (!spelling)
    return kernel.getSourceName().str();
  // A copy has the spelling of its original.
  auto [qualified, arguments] = spelling.getValue().split('<');
  return (qualified.take_front(qualified.rfind(':') + 1) + kernel.getSourceName() + "<" + arguments)
      .str();
}

SmallVector<Difference>
kerf::compareModules(ModuleOp intended, ModuleOp written, const SourceMap &sources,
                     const llvm::DenseMap<Operation *, std::string> &names) {
  // A type with no name is spelt with its line, which an edit may have moved.
  auto keyOf = [&](FuncOp kernel) {
    return StringRef(writtenName(kernel, names)).split('(').first.str();
  };
  llvm::StringMap<SmallVector<FuncOp, 1>> candidates;
  for (FuncOp kernel : kernelsOf(written))
    candidates[keyOf(kernel)].push_back(kernel);
  Comparison comparison(intended, written, sources);
  for (FuncOp kernel : kernelsOf(intended))
    comparison.compareKernel(kernel, candidates[keyOf(kernel)]);
  return std::move(comparison.differences);
}
