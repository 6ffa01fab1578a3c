// Reports what the target language has no way to say.

#include "Steps.h"
#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Helpers.h"
#include "kerf/Dialect/Structs.h"
#include "llvm/ADT/StringSet.h"

using namespace kerf;
using namespace kerf::legalize;

/// What keeps `type` from being translated; "" if nothing does.
static std::string obstacleIn(Type type, Program &program, llvm::DenseSet<Type> &seen) {
  type = innermostType(type);
  if (!seen.insert(type).second)
    return "";
  if (auto foreign = dyn_cast<ForeignType>(type)) {
    StringRef spelling = foreign.getSpelling();
    if (spelling == "auto" || isHelperName(spelling))
      return "";
    return spelling.starts_with("a ") ? "a struct with " + spelling.str()
                                      : "the type '" + spelling.str() + "'";
  }
  if (auto texture = dyn_cast<TextureType>(type); texture && targetOf(program.module).isCUDA())
    if (!llvm::is_contained({"texture1d", "texture2d", "texture3d", "texture1d_array",
                             "texture2d_array", "texturecube", "depth2d"},
                            texture.getKind()))
      return "a '" + texture.getKind().str() + "'";
  for (FieldOp field : fieldsOf(type, program.symbols))
    if (std::string obstacle = obstacleIn(field.getType(), program, seen); !obstacle.empty())
      return obstacle;
  return "";
}

/// Whether an address within `object`, which is a place or holds one, may be stored in memory.
static bool isAddressStored(Value object, Program &program, llvm::DenseSet<Value> &seen) {
  auto follow = [&](Value next) {
    return isa<RefType, PointerType, StructType, ArrayType>(next.getType()) &&
           seen.insert(next).second && isAddressStored(next, program, seen);
  };
  auto followVariable = [&](Value variable) {
    if (isa<RefType>(object.getType()))
      return follow(variable);
    return llvm::any_of(variable.getUsers(), [&](Operation *user) {
      return isa<LoadOp>(user) && follow(user->getResult(0));
    });
  };
  return llvm::any_of(object.getUses(), [&](mlir::OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto assign = dyn_cast<AssignOp>(user))
      return &use == &assign.getValueMutable() &&
             (!isVariable(assign.getPlace()) || followVariable(assign.getPlace()));
    if (auto call = dyn_cast<CallOp>(user))
      return followVariable(calleeOf(call, &program.symbols).getParams()[use.getOperandNumber()]) ||
             (isa<RefType, PointerType>(call.getType()) && follow(call));
    if (isa<VarOp>(user))
      return followVariable(user->getResult(0));
    Operation *next = isa<YieldOp>(user) ? user->getParentOp() : user;
    return !isa<LoadOp>(next) && next->getNumResults() == 1 && follow(next->getResult(0));
  });
}

static std::string obstacleIn(Operation *op, Program &program, llvm::DenseSet<Type> &seen) {
  // A constructor becomes a function that returns a copy of its object.
  if (auto object = dyn_cast<VarOp>(op); object && object.getName() == "this")
    if (llvm::DenseSet<Value> followed; isAddressStored(object, program, followed))
      return "a constructor that stores the address of its object";
  if (auto opaque = dyn_cast<OpaqueOp>(op))
    return opaque.getWhat().str();
  if (auto made = dyn_cast<ConstructOp>(op); made && made.getSettings() && targetOf(op).isCUDA())
    for (StringRef setting : made.getSettings()->getAsValueRange<mlir::StringAttr>())
      if (setting.ends_with("::bicubic") || setting.starts_with("compare_func::") ||
          setting.starts_with("border_color::"))
        return "a sampler with '" + setting.str() + "'";
  if (auto call = dyn_cast<BuiltinOp>(op);
      call && (call.getName() == "texture_gather" ||
               call.getBuiltin().effect == BuiltinEffect::UsesTextureObject))
    if (auto texture = dyn_cast<TextureType>(call.getOperand(0).getType());
        texture && texture.getKind() == "texturecube")
      return "a gather or an atomic on a cube";
  if (auto builtin = dyn_cast<BuiltinOp>(op))
    if (builtin.getBuiltin().spellings(targetOf(program.module).language).empty())
      return "'" + builtin.getName().str() + "'";
  if (auto param = dyn_cast<ParamOp>(op); param && param.getForeignAttribute())
    return "the attribute [[" + param.getForeignAttribute()->str() + "]]";
  return op->getNumResults() == 1 ? obstacleIn(op->getResult(0).getType(), program, seen) : "";
}

void legalize::reportUntranslatable(Program &program) {
  std::string suffix =
      std::string(" cannot be translated to ") + languageName(targetOf(program.module).language);
  llvm::DenseSet<Operation *> blocked;
  for (FuncOp function : program.functions) {
    llvm::DenseSet<Type> seen;
    function.walk([&](Operation *op) {
      std::string obstacle = obstacleIn(op, program, seen);
      // The user did not write the library, so an obstacle there is reported at the call.
      if (auto call = dyn_cast<CallOp>(op)) {
        FuncOp callee = calleeOf(call, &program.symbols);
        if (blocked.contains(callee))
          blocked.insert(function);
        if (blocked.contains(callee) && callee.getLibrary())
          obstacle = "a call of '" + callee.getSourceName().str() + "'";
      }
      if (obstacle.empty())
        return;
      blocked.insert(function);
      if (!function.getLibrary())
        program.reporter.refuse(op->getLoc(), Diag::Untranslatable, obstacle + suffix);
    });
    if (function.getKernel() && blocked.contains(function))
      function.raiseVerdict(Verdict::Error);
  }
}
