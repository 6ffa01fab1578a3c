#include "Names.h"
#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Trees.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace kerf;

std::optional<StringRef> Names::lookup(Operation *op) const {
  auto found = names.find(op);
  return found == names.end() ? std::nullopt : std::optional<StringRef>(found->second);
}

bool Names::isOverloaded(FuncOp function) const {
  auto found = globals.find(lookup(function).value_or(""));
  return found != globals.end() && found->second.size() > 1;
}

std::string Names::claim(StringRef wanted, bool isGlobal,
                         llvm::function_ref<bool(StringRef)> isTaken) {
  std::string base = wanted == "this" ? "self" : wanted.ltrim('_').str();
  if (!wanted.starts_with("__") && wanted != "this")
    base = wanted.str();
  for (char &c : base)
    if (!llvm::isAlnum(c) && llvm::isASCII(c))
      c = '_';
  if (base.empty() || llvm::isDigit(base[0]))
    base.insert(0, "_");
  // Some names are reserved by their prefix, which no suffix mends.
  if (isReserved(base, target, isGlobal))
    base = isReserved(base + "_", target, isGlobal) ? "my_" + base : base + "_";
  std::string name = base;
  for (unsigned n = 2; isTaken(name); ++n)
    name = (StringRef(base).rtrim('_') + "_" + Twine(n)).str();
  return name;
}

/// Whether both languages let a free function overload this operator for these parameters.
static bool staysOperator(FuncOp function) {
  StringRef symbol = function.getSourceName();
  if (!symbol.consume_front("operator") || symbol.empty() ||
      symbol.find_first_not_of("+-*/%&|^~!<>=") != StringRef::npos ||
      llvm::is_contained({"=", "->", "->*", "&&", "||", "<=>", "++", "--"}, symbol))
    return false;
  return !(symbol == "&" && function.getParams().size() == 1) &&
         llvm::any_of(function.getParams(),
                      [](ParamOp param) { return isa<StructType>(param.getType().getElement()); });
}

void Names::nameFunction(FuncOp function, const std::string &signature) {
  auto clashes = [&](StringRef name) {
    auto found = globals.find(name);
    return found != globals.end() &&
           (signature.empty() || llvm::is_contained(found->second, signature) ||
            llvm::is_contained(found->second, ""));
  };
  StringRef written = function.getSourceName();
  bool isIdentifier = !function->hasAttr(marks::constructor) &&
                      (!written.starts_with("operator") || written.starts_with("operator_"));
  std::string name;
  if (function.getKernel()) {
    StringRef host = function.getHostName().value_or(written);
    name = host.substr(host.rfind(':') + 1).str();
    // A kernel may overload a function of CUDA's library, since it returns nothing to confuse.
    if (target == Language::MSL || isReserved(name, target, false) || name == "main" ||
        clashes(name) || claim(name, false, clashes) != name)
      name = claim(name, true, clashes);
  } else if (staysOperator(function) && !clashes(written)) {
    name = written.str();
  } else {
    // The symbol of a template's instance names its arguments.
    name =
        claim(isIdentifier && !clashes(written) ? written : function.getSymName(), true, clashes);
  }
  globals[name].push_back(signature);
  names[function] = name;
}

void Names::nameLocals(FuncOp function, const mlir::SymbolTable &symbols) {
  // A local must not hide anything that the function refers to.
  llvm::StringSet<> used, declared;
  auto useType = [&](Type type) {
    if (auto named = dyn_cast<StructType>(innermostType(type)))
      used.insert(names[symbols.lookup(named.getSymbol().getAttr())]);
  };
  SmallVector<Operation *> variables;
  function.walk([&](Operation *op) {
    llvm::for_each(op->getResultTypes(), useType);
    for (mlir::NamedAttribute attribute : op->getAttrDictionary())
      if (auto symbol = dyn_cast<mlir::FlatSymbolRefAttr>(attribute.getValue());
          symbol && op != function)
        used.insert(names.lookup(symbols.lookup(symbol.getAttr())));
    if (auto builtin = dyn_cast<BuiltinOp>(op)) {
      SmallVector<StringRef> spellings;
      llvm::SplitString(builtin.getBuiltin().spellings(target), spellings, " |");
      used.insert_range(spellings);
    }
    if (isVariable(op)) {
      variables.push_back(op);
      declared.insert(variableName(op));
    }
  });
  for (Operation *variable : variables) {
    StringRef written = variableName(variable);
    names[variable] = claim(written, false, [&](StringRef name) {
      return used.contains(name) || (name != written && declared.contains(name));
    });
  }
}

void Names::assign(ModuleOp module, Language language,
                   llvm::function_ref<std::string(FuncOp)> signature) {
  target = language;
  auto nameGlobal = [&](Operation *op, StringRef wanted) {
    names[op] = claim(wanted, true, [&](StringRef name) { return globals.contains(name); });
    globals[names[op]].emplace_back();
  };
  // The host knows the kernels by name, so they choose first.
  for (FuncOp kernel : kernelsOf(module))
    nameFunction(kernel, "");
  for (StructOp declaration : module.getOps<StructOp>()) {
    nameGlobal(declaration, declaration.getSymName());
    for (FieldOp field : declaration.getOps<FieldOp>())
      names[field] = claim(field.getName(), false, [&](StringRef name) {
        return (name != field.getName() && declaration.field(name)) || name == names[declaration];
      });
  }
  for (GlobalOp global : module.getOps<GlobalOp>())
    nameGlobal(global, global.getSourceName());
  for (FuncOp function : module.getOps<FuncOp>())
    if (!function.getKernel())
      nameFunction(function, signature(function));
  mlir::SymbolTable symbols(module);
  for (FuncOp function : module.getOps<FuncOp>())
    nameLocals(function, symbols);
}
