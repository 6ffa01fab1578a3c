// Swift bindings. Everything is inside one enum, so that a module can hold several files of them.

#include "Bindings.h"
#include "MetalTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kerf;
using namespace kerf::host;
using llvm::formatv;
using Kind = Argument::Kind;

static constexpr HostLanguage language = HostLanguage::Swift;
/// What the fixed parts call the enum.
static constexpr StringRef placeholder = "KerfNamespace";
/// What the written parts name, beyond what the fixed parts do.
static constexpr StringRef ownWords =
    "Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float16 Float Double SIMD2 SIMD3 SIMD4 "
    "Kernels Globals Swift Metal KerfHalf";
static constexpr StringRef half = "KerfHalf";
static constexpr StringRef halfAlias =
    "#if (os(macOS) || targetEnvironment(macCatalyst)) && arch(x86_64)\n"
    "/// The bits of a half, since Intel Macs have no Float16.\n"
    "typealias KerfHalf = UInt16\n"
    "#else\n"
    "typealias KerfHalf = Float16\n"
    "#endif\n\n";

static std::string extentsText(const Extents &extents) {
  return formatv("[{0}, {1}, {2}]", extents[0], extents[1], extents[2]);
}

/// The width of `Jagged`'s offsets: that of the tables which this run has flattened, or else that
/// of the first table in the source.
static unsigned offsetBitsOf(const Interface &interface) {
  std::optional<Table> flattened, inSource;
  ModuleOp(interface.module).walk([&](Operation *op) {
    flattened = flattened ? flattened : tableWithData(op);
    inSource = inSource ? inSource : interface.tableInSource(op);
  });
  return flattened.value_or(inSource.value_or(Table())).offsetBits;
}

/// The class that bindings derive from if they share their fixed parts. No file's own name has `_`.
static std::string sharedSpace(unsigned offsetBits) {
  return "Kerf_Helpers" + std::to_string(offsetBits);
}

static std::string offsetBitsText(unsigned bits) {
  return formatv("static var offsetBits: Int {{ {0} }\n\n", bits);
}

/// `text` without its marks `// only with: WORD...`, and without what one stands above unless any
/// of its words `isUsed`.
static std::string pruned(StringRef text, llvm::function_ref<bool(StringRef)> isUsed) {
  std::string kept;
  while (!text.empty()) {
    StringRef line;
    std::tie(line, text) = text.split('\n');
    if (StringRef words = line.ltrim(); !words.consume_front("// only with: ")) {
      if (!line.empty() || !kept.ends_with("\n\n"))
        kept += line.str() + "\n";
    } else if (llvm::none_of(llvm::split(words, ' '), isUsed)) {
      size_t open = 0;
      // A comment, or a signature that is not yet followed by its body, does not end it.
      do {
        std::tie(line, text) = text.split('\n');
        open += line.count('{') - line.count('}');
      } while (open > 0 || line.ltrim().starts_with("//") || text.ltrim().starts_with("throws") ||
               text.ltrim().starts_with("{"));
    }
  }
  return kept;
}

/// All of them, or those that `body` stands on. The types that a host may name are always there.
static std::string fixedParts(StringRef space, bool hasSums, std::optional<StringRef> body = {}) {
  auto isUsed = [&](StringRef word) { return !body || body->contains(word); };
  std::string text = runtimeText("Memory.swift") + runtimeText("Rows.swift") +
                     (isUsed("kerfBytes") ? runtimeText("Records.swift") : "") +
                     pruned(runtimeText("Dispatch.swift"), isUsed) +
                     (hasSums ? runtimeText("Exact.swift") : "");
  auto replace = [&](StringRef from, StringRef to) {
    text = llvm::join(llvm::to_vector(llvm::split(text, from)), to);
  };
  replace("import Metal\n\n", "");
  replace(placeholder, space);
  return StringRef(text).rtrim().str() + "\n";
}

namespace {

class SwiftWriter {
public:
  explicit SwiftWriter(const Interface &interface)
      : interface(interface), space(namespaceFor(interface.options)),
        offsetBits(offsetBitsOf(interface)),
        typeNames(reserving(fixedParts(space, interface.hasWorkspaces()))),
        types(interface, language, typeNames, "") {}

  std::string write() {
    std::string body;
    for (const auto &[type, each] : types.records)
      body += record(each);
    body += globals() + kernels();
    if (StringRef(body).contains(half))
      body.insert(0, halfAlias);
    std::string text = "// Host bindings, written by kerf. They have not yet been run on a Mac.\n";
    if (interface.options.sharesHelpers)
      return text + "\nimport Metal\n\nfinal class " + space + ": " + sharedSpace(offsetBits) +
             " {\n" + indented(body, 2) + "}\n";
    return text +
           "// The structs and the kernels come first, and then what they stand on.\n\n"
           "import Metal\n\nenum " +
           space + " {\n" + indented(offsetBitsText(offsetBits) + body, 2) + "}\n\n" +
           fixedParts(space, interface.hasWorkspaces(), body);
  }

private:
  static Identifiers reserving(StringRef code) {
    Identifiers names(language);
    names.reserve(ownWords);
    names.reserve(code);
    return names;
  }
  /// A scope in which no name hides a type.
  Identifiers scope() const {
    Identifiers names = reserving(
        space + " Int Buffer Rows Row Session Dispatch Constant Threads Threadgroups MTLLibrary "
                "MTLCommandQueue MTLResource MTLTexture MTLSamplerState globals kerfSession "
                "kerfLaunch kerfCall");
    for (const auto &[type, each] : types.records)
      names.reserve(each.name);
    return names;
  }

  std::string spelled(Type type) const {
    if (const auto *found = types.records.find(type); found != types.records.end())
      return found->second.name;
    if (auto vector = dyn_cast<VecType>(type))
      return formatv("SIMD{0}<{1}>", vector.getSize(), spelled(vector.getElement()));
    if (type.isInteger() && !isBool(type))
      return formatv("{0}Int{1}", type.isUnsignedInteger() ? "U" : "",
                     type.getIntOrFloatBitWidth());
    return type.isF16() ? half.str() : types.wordFor(type);
  }

  /// A type of exactly this size and alignment.
  static std::string storageFor(Layout layout) {
    uint64_t word = std::min<uint64_t>(layout.alignment, 16);
    std::string part = word == 16 ? "SIMD4<UInt32>" : "UInt" + std::to_string(word * 8);
    SmallVector<std::string> parts;
    for (uint64_t count = layout.size / word; count; count /= 4, part = formatv("Four<{0}>", part))
      parts.append(count % 4, part);
    return parts.size() == 1 ? parts.front() : "(" + llvm::join(parts, ", ") + ")";
  }

  /// Swift promises no layout for stored properties, so members are read from bytes.
  std::string record(const Record &each) const {
    std::string body =
        formatv("private var kerfBytes: {0} = {1}.zeros()\n\n", storageFor(each.layout), space);
    SmallVector<std::string> params;
    std::string assignments;
    for (const Member &member : each.members) {
      std::string type = spelled(withoutExtents(member.type)), count;
      if (isa<ArrayType>(member.type)) {
        type = formatv("[{0}]", type);
        count = ", count: " + std::to_string(arrayLength(member.type));
      }
      body += formatv("var {0}: {1} {{\n"
                      "  get {{ {2}.load(from: kerfBytes, at: {3}{4}) }\n"
                      "  set {{ {2}.store(newValue, in: &kerfBytes, at: {3}{4}) }\n}\n",
                      member.name, type, space, member.offset, count);
      params.push_back(member.name + ": " + type);
      assignments += formatv("  self.{0} = {0}\n", member.name);
    }
    body += "\ninit() {}\n";
    if (!each.isUnion && !params.empty())
      body += listed("init(", params, ") {\n") + assignments + "}\n";
    return "struct " + each.name + " {\n" + indented(body, 2) + "}\n\n";
  }

  std::string globals() const {
    if (types.globals.empty())
      return "";
    std::string members, assignments;
    for (const OwnedGlobal &global : types.globals) {
      members += formatv("let {0}: Buffer<{1}>\n", global.name, spelled(global.element));
      auto bytes = llvm::map_to_vector(global.facts.initialBytes(), [](int8_t byte) {
        return std::to_string(static_cast<uint8_t>(byte));
      });
      assignments += listed(formatv("  self.{0} = try kerfSession.global(bytes: {1}, initial: [",
                                    global.name, global.facts.getSize()),
                            bytes, "])\n");
    }
    return "/// The source's variables, which all its kernels share.\nstruct Globals {\n" +
           indented(members + "\ninit(_ kerfSession: Session) throws {\n" + assignments + "}", 2) +
           "}\n\n";
  }

  std::string kernels() const {
    bool hasGlobals = !types.globals.empty();
    std::string body =
        formatv("let kerfSession: Session\n{0}\n"
                "init(library: MTLLibrary, queue: MTLCommandQueue? = nil) throws {{\n"
                "  kerfSession = try Session(library: library, queue: queue)\n{1}}\n",
                hasGlobals ? "let globals: Globals\n" : "",
                hasGlobals ? "  globals = try Globals(kerfSession)\n" : "");
    Identifiers functions = scope();
    for (const Kernel &kernel : interface.kernels) {
      std::string name = functions.claim(kernel.identifier());
      for (const Kernel &form : interface.formsOf(kernel, offsetBits))
        body += "\n" + method(form, name);
    }
    return "struct Kernels {\n" + indented(body, 2) + "}\n";
  }

  /// The type of the parameter for an argument that the caller supplies.
  std::string parameterType(const Argument &argument) const {
    if (argument.kind == Kind::Texture || argument.kind == Kind::Sampler) {
      std::string type = argument.kind == Kind::Texture ? "MTLTexture" : "MTLSamplerState";
      return isa<ArrayType>(argument.element) ? "[" + type + "]" : type;
    }
    std::string element = spelled(types.elementOf(argument));
    if (argument.kind == Kind::Buffer)
      return "Buffer<" + element + ">";
    if (argument.kind == Kind::Value)
      return element;
    element = "Row<" + element + ">";
    for (size_t level = 1; level < argument.table->depth(); ++level)
      element = formatv("Rows<{0}>", element);
    return element;
  }

  /// The statement that binds `value`.
  std::string binding(const Argument &argument, StringRef value) const {
    std::string place = "at: " + std::to_string(indexOf(argument.op));
    if (argument.kind == Kind::Rows) {
      auto indices = numerals(llvm::map_to_vector(argument.table->offsets, indexOf));
      place += ", offsetsAt: [" + llvm::join(indices, ", ") + "]";
    } else if (argument.kind == Kind::Buffer && argument.single) {
      place += ", atLeast: 1";
    } else if (argument.kind == Kind::Texture || argument.kind == Kind::Sampler) {
      if (isa<ArrayType>(argument.element))
        place += ", count: " + std::to_string(arrayLength(argument.element));
    }
    static constexpr const char *labels[] = {"buffer",  "value",   "rows",
                                             "texture", "sampler", "threadgroupBytes"};
    return formatv("try kerfCall.bind({0}: {1}, {2})\n", labels[static_cast<size_t>(argument.kind)],
                   value, place);
  }

  std::string method(const Kernel &kernel, StringRef name) const {
    Identifiers names = scope();
    SmallVector<std::string> params{interface.countsThreads() ? "_ kerfLaunch: Threads"
                                                              : "_ kerfLaunch: Threadgroups"};
    auto declare = [&](const Twine &wanted, const std::string &type) {
      std::string claimed = names.claim(wanted);
      params.push_back(claimed + ": " + type);
      return claimed;
    };
    std::string body = "let kerfCall = Dispatch(kerfSession, " + literal(kernel.entry, language) +
                       ", kerfLaunch)\n";
    if (kernel.hasLaunchFacts())
      body += formatv("try kerfCall.require(grid: {0}, atMost: {1},\n"
                      "                     group: {2}, atMost: {3})\n",
                      extentsText(kernel.grid), extentsText(kernel.assumedGrid),
                      extentsText(kernel.block), extentsText(kernel.assumedBlock));
    if (ParamOp gathered = kernel.gathered)
      body +=
          listed(formatv("kerfCall.gather(bytes: {0}, at: {1}, members: [",
                         interface.layout(gathered.getType().getElement()).size, indexOf(gathered)),
                 numerals(kernel.memberOffsets), "])\n");

    llvm::DenseMap<const Argument *, std::string> values;
    for (const Argument &argument : kernel.arguments) {
      if (argument.servesSums())
        continue;
      std::string value;
      Supplier supplier = types.supplierOf(argument);
      if (supplier == Supplier::ArenaSize) {
        body += formatv("try kerfCall.bind(value: UInt32(clamping: {0}.count), at: {1})\n",
                        values[&arenaOf(kernel)], indexOf(argument.op));
        continue;
      }
      if (supplier == Supplier::Global)
        value = "globals." + types.globalFor(argument)->name;
      else if (argument.kind != Kind::Shared)
        value = declare(argument.name, parameterType(argument));
      else if (argument.single)
        value = std::to_string(interface.layout(argument.element).size);
      else
        value = declare(argument.name + "Bytes", "Int");
      body += binding(argument, value);
      values[&argument] = value;
    }
    for (GlobalOp constant : kernel.globals) {
      Type type = constant.getType().getElement();
      std::string word = StringRef(types.wordFor(type)).lower();
      body += formatv(
          "kerfCall.set(constant: {0}, type: .{1}, at: {2})\n",
          declare(constant.getSourceName(),
                  spelled(types.held(type)) + (interface.isOptional(constant) ? "? = nil" : "")),
          word, *constant.getFunctionConstant());
    }
    if (types.isIndirect(kernel))
      body += "kerfCall.use(" + declare("resources", "[MTLResource]") + ")\n";
    if (kernel.twin)
      body += formatv("try kerfCall.prefer(twin: {0}, gridAt: {1}{2})\n",
                      literal(kernel.twinEntry, language), kernel.twinBuffers.front(),
                      interface.countsThreads()
                          ? ", threadsAt: " + std::to_string(kernel.twinBuffers.back())
                          : "");
    auto sums = llvm::map_to_vector(describeSums(kernel), [](ArrayRef<uint64_t> numbers) {
      return "(" + llvm::join(numerals(numbers), ", ") + ")";
    });
    body += sums.empty() ? "try kerfCall.run()"
                         : listed("try kerfCall.run(sums: [", sums,
                                  kernel.op->hasAttr(marks::repeatable) ? "], mayRepeat: true)"
                                                                        : "], mayRepeat: false)");
    return listed("func " + name + "(", params, ") throws {\n") + indented(body, 2) + "}\n";
  }

  const Interface &interface;
  std::string space;
  unsigned offsetBits;
  Identifiers typeNames;
  MetalTypes types;
};

} // namespace

std::string host::writeSwift(const Interface &interface) { return SwiftWriter(interface).write(); }

std::string kerf::printSwiftHelpers(ModuleOp module) {
  HostOptions options;
  unsigned bits = offsetBitsOf(Interface(module, options));
  return "// What kerf's Swift bindings stand on, written by kerf --helpers. Edits are lost.\n\n"
         "import Metal\n\nclass " +
         sharedSpace(bits) + " {\n" + indented(offsetBitsText(bits), 2) + "}\n\n" +
         fixedParts(sharedSpace(bits), /*hasSums=*/true);
}
