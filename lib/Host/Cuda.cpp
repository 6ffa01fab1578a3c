// CUDA C++ bindings. They follow the kernels in one translation unit and use the kernels' own
// types.

#include "Bindings.h"
#include "Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kerf;
using namespace kerf::host;
using llvm::formatv;
using Kind = Argument::Kind;

static constexpr HostLanguage language = HostLanguage::CUDA;

static std::string scalarName(Type type) {
  if (isBool(type))
    return "bool";
  if (!type.isInteger())
    return type.isF16()    ? "__half"
           : type.isBF16() ? "__nv_bfloat16"
           : type.isF32()  ? "float"
                           : "double";
  static constexpr const char *signedNames[] = {"signed char", "short", "int", "long long"};
  static constexpr const char *unsignedNames[] = {"unsigned char", "unsigned short", "unsigned",
                                                  "unsigned long long"};
  return (type.isUnsignedInteger() ? unsignedNames
                                   : signedNames)[llvm::Log2_32(type.getIntOrFloatBitWidth()) - 3];
}

/// Whether the author's spelling of an integer type means the same in any scope.
static bool isStandardSpelling(StringRef spelling) {
  static constexpr StringRef words[] = {"bool", "char",   "short",   "int",
                                        "long", "signed", "unsigned"};
  return !spelling.empty() && llvm::all_of(llvm::split(spelling, ' '), [](StringRef word) {
    return llvm::is_contained(words, word);
  });
}

static std::string dimensions(const Extents &extents) {
  return formatv("{{{0}, {1}, {2}}", extents[0], extents[1], extents[2]);
}

namespace {

/// The function that launches one kernel.
class Launcher {
public:
  Launcher(const Interface &interface, const Kernel &kernel)
      : interface(interface), kernel(kernel), entry("::" + kernel.entry),
        isOverloaded(llvm::count_if(interface.kernels, [&](const Kernel &other) {
                       return other.entry == kernel.entry;
                     }) > 1) {
    names.reserve("kerf_size kerf_blocks kerf_starts");
  }

  std::string write(StringRef name) {
    params.push_back(interface.countsThreads() ? "const host::Threads &kerf_size"
                                               : "const host::Blocks &kerf_blocks");
    if (interface.countsThreads())
      line("host::Blocks kerf_blocks = host::detail::covering(kerf_size);");
    line("if (host::detail::isEmpty(kerf_blocks))\n  return;");
    require("grid", kernel.grid, kernel.assumedGrid);
    require("block", kernel.block, kernel.assumedBlock);
    llvm::for_each(kernel.arguments, [&](const Argument &argument) { pass(argument); });
    shareMemory();
    llvm::for_each(kernel.globals, [&](GlobalOp global) { setConstant(global); });
    launch();
    std::string head = typeParams.empty() ? "" : listed("template <", typeParams, ">\n");
    return head + listed("static inline void " + name + "(", params, ") {\n") + indented(body, 2) +
           "}\n\n";
  }

private:
  void line(const Twine &text) { body += text.str() + "\n"; }

  std::string declare(const std::string &type, StringRef wanted) {
    std::string name = names.claim(wanted);
    params.push_back(type + (type.back() == '*' || type.back() == '&' ? "" : " ") + name);
    return name;
  }

  /// The name of a type, or "" where the dialect does not keep enough to tell: it has one type for
  /// `long` and `long long`, and none for an enum.
  std::string spelled(Type type, ParamOp param) const {
    bool isPrinted = interface.countsThreads() || !interface.options.printedNames.empty();
    if (auto atomic = dyn_cast<AtomicType>(type))
      return isBool(atomic.getElement()) ? "unsigned" : scalarName(atomic.getElement());
    if (type.isInteger() && !isPrinted) {
      StringRef written = param.getElementSpelling().value_or("");
      return isStandardSpelling(written) ? written.str() : isOverloaded ? scalarName(type) : "";
    }
    if (type.isIntOrFloat())
      return scalarName(type);
    if (auto vector = dyn_cast<VecType>(type); vector && isPrinted)
      return formatv("kerf::vec<{0}, {1}{2}>", scalarName(vector.getElement()), vector.getSize(),
                     vector.getPacked() ? ", true" : "");
    if (auto named = dyn_cast<StructType>(type)) {
      std::string name = interface.nameOf(interface.declaration(named));
      return isOverloaded || name.find_first_of("<(") == std::string::npos ? "::" + name : "";
    }
    if (isOverloaded && !isa<PointerType, ArrayType>(type))
      return param.getElementSpelling().value_or("").str();
    return isa<SamplerType>(type) ? "kerf::sampler" : isVoid(type) ? "void" : "";
  }

  std::string deduced(StringRef trait, const Argument &argument) const {
    return formatv("host::{0}<decltype({1}), {2}>", trait, entry, argument.position);
  }

  /// Whether the launcher must be told how long the buffer is, for its exact sums.
  bool lacksLength(const Argument &argument) const {
    return llvm::any_of(kernel.workspaces, [&](const Workspace &each) {
      return each.facts.getLength().empty() && kernel.bufferOf(each) == &argument;
    });
  }

  void passRows(const Argument &argument) {
    const Table &table = *argument.table;
    std::string element = spelled(argument.element, cast<ParamOp>(argument.op));
    // A template, since the author's own table may hold what a `Jagged` cannot.
    if (!tableWithData(argument.op)) {
      element = names.claim("KerfElement");
      typeParams.push_back("typename " + element);
    }
    bool writes = argument.writable || llvm::any_of(table.offsets, isWritableTable);
    std::string name = declare(formatv("{0}host::Jagged<{1}, {2}, {3}> &", writes ? "" : "const ",
                                       element.empty() ? deduced("Element", argument) : element,
                                       table.depth(), table.offsetBits),
                               argument.name);
    passed.push_back(name + ".device()");
    if (lacksLength(argument))
      lengths[argument.op] = formatv("{0}.bytes() / sizeof(*{0}.device())", name);
    for (size_t level = 0; level < table.offsets.size(); ++level)
      passed.push_back(formatv("{0}.deviceOffsets({1})", name, level));
  }

  void passTexture(const Argument &argument, TextureType texture) {
    Type channel = texture.getElement();
    StringRef kind = texture.getKind() == "texturecube" ? "texture2d_array" : texture.getKind();
    std::string name =
        declare(formatv("{0}host::Texture<{1}, {2}{3}> &", argument.writable ? "" : "const ",
                        channel.isUnsignedInteger() ? "unsigned"
                        : channel.isInteger()       ? "int"
                                                    : "float",
                        kind.drop_until(llvm::isDigit).take_front(),
                        kind.ends_with("array") ? ", true" : ""),
                interface.nameOf(argument.op));
    passed.push_back(name + ".view<" + deduced("Parameter", argument) + ">()");
  }

  void pass(const Argument &argument) {
    if (argument.servesSums())
      return;
    if (argument.kind == Kind::Threads)
      return passed.push_back("uint3(kerf_size.threads)");
    if (argument.kind == Kind::SharedOffset)
      return passed.push_back(
          formatv("kerf_starts[{0}]", llvm::find(kernel.sharedArguments, argument.name) -
                                          kernel.sharedArguments.begin()));
    if (argument.kind == Kind::Rows)
      return passRows(argument);
    if (auto texture = dyn_cast<TextureType>(argument.element))
      return passTexture(argument, texture);

    std::string type = spelled(argument.element, cast<ParamOp>(argument.op));
    if (lacksLength(argument)) {
      std::string name =
          declare("host::Sized<" + (type.empty() ? deduced("Element", argument) : type) + ">",
                  interface.nameOf(argument.op));
      lengths[argument.op] = name + ".size";
      return passed.push_back(name + ".data");
    }
    if (type.empty())
      type = deduced("Parameter", argument);
    else if (argument.kind == Kind::Buffer)
      type = (argument.writable ? "" : "const ") + type + " *";
    passed.push_back(declare(type, interface.nameOf(argument.op)));
  }

  void require(StringRef what, const Extents &exactly, const Extents &atMost) {
    if (exactly != Extents{} || atMost != Extents{})
      line(listed("host::detail::require(",
                  {literal(kernel.name, language), literal(what, language),
                   "kerf_blocks." + what.str(), dimensions(exactly), dimensions(atMost)},
                  ");"));
  }

  void shareMemory() {
    SmallVector<std::string> starts;
    for (StringRef shared : kernel.sharedArguments)
      starts.push_back("host::detail::share(kerf_blocks, " +
                       declare("std::size_t", shared.str() + "_bytes") + ")");
    if (!starts.empty())
      line(listed("[[maybe_unused]] unsigned kerf_starts[] = {", starts, "};"));
    if (!kernel.dynamicShared || isOverloaded)
      return;
    for (const std::string &function : {kernel.entry, kernel.twinEntry})
      if (!function.empty())
        line(formatv("host::detail::allowShared(::{0}, {1}, kerf_blocks.shared);", function,
                     kernel.staticShared));
  }

  void setConstant(GlobalOp global) {
    if (!global.getFunctionConstant())
      return;
    auto set = [&](GlobalOp symbol, const std::string &value) {
      line(formatv("host::detail::setConstant(::{0}, {1}, kerf_blocks.stream);",
                   interface.nameOf(symbol), value));
    };
    std::string type = spelled(global.getType().getElement(), {});
    GlobalOp flag = interface.definedFlagOf(global);
    if (!flag)
      return set(global, declare(type, interface.nameOf(global)));
    std::string name = declare("std::optional<" + type + ">", interface.nameOf(global));
    set(global, name + ".value_or(decltype(" + name + ")::value_type())");
    set(flag, name + ".has_value()");
  }

  void launch() {
    SmallVector<std::string> sizes{"kerf_blocks.grid", "kerf_blocks.block", "kerf_blocks.shared",
                                   "kerf_blocks.stream"};
    if (kernel.launcher.empty()) {
      line(entry + "<<<" + llvm::join(sizes, ", ") + ">>>(");
      line(listed("    ", passed, ");"));
    } else {
      for (const Workspace &each : kernel.workspaces)
        if (each.facts.getLength().empty())
          sizes.push_back(lengths.lookup(kernel.bufferOf(each)->op));
      llvm::append_range(sizes, passed);
      line(listed("::" + kernel.launcher + "(", sizes, ");"));
    }
    line("host::check(cudaGetLastError(), " + literal("launching " + kernel.name, language) + ");");
  }

  const Interface &interface;
  const Kernel &kernel;
  std::string entry;
  /// Then `decltype` cannot name it.
  bool isOverloaded;
  Identifiers names{language};
  SmallVector<std::string> typeParams, params, passed;
  llvm::DenseMap<Operation *, std::string> lengths;
  std::string body;
};

} // namespace

std::string host::writeCuda(const Interface &interface) {
  std::string text = "// Host bindings, written by kerf. Include them after the kernels that kerf "
                     "wrote with them.\n"
                     "// The functions that launch the kernels are at the end.\n\n#pragma once\n\n";
  text += runtimeText("rows.cuh") + runtimeText("memory.cuh") + runtimeText("launch.cuh");
  if (llvm::any_of(interface.kernels, [](const Kernel &kernel) {
        return llvm::any_of(kernel.arguments,
                            [](const Argument &each) { return each.kind == Kind::Texture; });
      }))
    text += runtimeText("texture.cuh");
  if (interface.hasWorkspaces())
    text += runtimeText("sized.cuh");

  text += "namespace kerf::launch {\n\n";
  Identifiers functions(language);
  functions.reserve("uint3 cudaGetLastError");
  for (const Kernel &kernel : interface.kernels) {
    std::string name = functions.claim(kernel.identifier());
    for (const Kernel &form : interface.formsOf(kernel))
      text += Launcher(interface, form).write(name);
  }
  return text + "} // namespace kerf::launch\n";
}
