// From a SPIR-V module to MSL text, through the C interface of SPIRV-Cross.

#include "Binary.h"
#include "Reflection.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kerf::spirv;
using llvm::ArrayRef;
using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;

static llvm::Expected<std::string> chooseEntryPoint(spvc_compiler compiler,
                                                    ArrayRef<std::string> wanted) {
  const spvc_entry_point *list = nullptr;
  size_t count = 0;
  spvc_compiler_get_entry_points(compiler, &list, &count);
  std::vector<std::string> all, chosen;
  for (const spvc_entry_point &entry : ArrayRef(list, count)) {
    if (entry.execution_model != SpvExecutionModelGLCompute)
      continue;
    std::string name = entry.name;
    all.push_back(name);
    // MSL reserves `main`, so the kernel also goes by the name that it has in the output.
    if (wanted.empty() || llvm::is_contained(wanted, name) ||
        (name == "main" && llvm::is_contained(wanted, "main0")))
      chosen.push_back(name);
  }
  if (all.empty())
    return createStringError("the SPIR-V module has no compute shader, and kerf reads only those");
  if (chosen.size() != 1 || wanted.size() > 1) {
    llvm::sort(all);
    return createStringError("name one of the module's compute shaders with --kernel: " +
                             llvm::join(all, ", "));
  }
  return chosen.front();
}

static Error checkCapabilities(spvc_compiler compiler) {
  // SPIRV-Cross would write text that is not MSL for these.
  static constexpr std::pair<SpvCapability, StringRef> missing[] = {
      {SpvCapabilityFloat64, "64-bit floats"},
      {SpvCapabilityInt64Atomics, "64-bit atomics"},
  };
  const SpvCapability *list = nullptr;
  size_t count = 0;
  spvc_compiler_get_declared_capabilities(compiler, &list, &count);
  for (auto [capability, what] : missing)
    if (llvm::is_contained(ArrayRef(list, count), capability))
      return createStringError("the shader uses " + what +
                               ", which kerf cannot read: SPIR-V passes through MSL");
  return Error::success();
}

static void configure(spvc_compiler compiler, unsigned metal, unsigned sizesBuffer) {
  spvc_compiler_options options = nullptr;
  if (spvc_compiler_create_compiler_options(compiler, &options) != SPVC_SUCCESS)
    return;
  spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION,
                                 SPVC_MAKE_MSL_VERSION(metal / 100, metal / 10 % 10, 0));
  spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX,
                                 sizesBuffer);
  for (spvc_compiler_option option :
       {SPVC_COMPILER_OPTION_EMIT_LINE_DIRECTIVES, SPVC_COMPILER_OPTION_MSL_FORCE_NATIVE_ARRAYS,
        SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE})
    spvc_compiler_options_set_bool(options, option, SPVC_TRUE);
  spvc_compiler_install_compiler_options(compiler, options);
}

static Error crossCompile(spvc_context context, ArrayRef<uint32_t> module,
                          ArrayRef<std::string> wanted, unsigned metal, Shader &shader) {
  auto refusal = [&] {
    return createStringError("SPIRV-Cross cannot translate the shader: " +
                             StringRef(spvc_context_get_last_error_string(context)).trim());
  };
  spvc_parsed_ir parsed = nullptr;
  spvc_compiler compiler = nullptr;
  if (spvc_context_parse_spirv(context, module.data(), module.size(), &parsed) != SPVC_SUCCESS ||
      spvc_context_create_compiler(context, SPVC_BACKEND_MSL, parsed,
                                   SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) != SPVC_SUCCESS)
    return refusal();
  if (Error error = chooseEntryPoint(compiler, wanted).moveInto(shader.entryPoint))
    return error;
  const char *entry = shader.entryPoint.c_str();
  if (spvc_compiler_set_entry_point(compiler, entry, SpvExecutionModelGLCompute) != SPVC_SUCCESS)
    return refusal();
  if (Error error = checkCapabilities(compiler))
    return error;
  if (Error error = bindResources(compiler).moveInto(shader.resources))
    return error;
  renameConstants(compiler);
  configure(compiler, metal, shader.resources.back().buffer.value_or(0));

  const char *text = nullptr;
  if (spvc_compiler_compile(compiler, &text) != SPVC_SUCCESS)
    return refusal();
  const char *kernel =
      spvc_compiler_get_cleansed_entry_point_name(compiler, entry, SpvExecutionModelGLCompute);
  if (!kernel)
    return refusal();
  shader.msl = text;
  shader.kernel = kernel;
  if (!spvc_compiler_msl_needs_buffer_size_buffer(compiler))
    shader.resources.pop_back();
  readConstants(compiler, shader);
  return Error::success();
}

/// Turns the `#line` directives into `shader.lines`, and states a fixed workgroup size above the
/// kernel, where its reader and a later run of kerf will find it.
static void finishText(Shader &shader) {
  const std::string given = std::exchange(shader.msl, "");
  const std::string signature = "kernel void " + shader.kernel + "(";
  SourceLine origin;
  auto add = [&](const llvm::Twine &line) {
    shader.msl += (line + "\n").str();
    shader.lines.push_back(origin);
  };
  for (StringRef line : llvm::split(StringRef(given).rtrim(), '\n')) {
    if (line.consume_front("#line ")) {
      line.consumeInteger(10, origin.line);
      origin.file = line.trim().trim('"');
      continue;
    }
    auto [x, y, z] = shader.workgroupSize;
    if (line.starts_with(signature) && llvm::count(shader.workgroupSizeIds, std::nullopt) == 3)
      add(llvm::formatv("// kerf: block={0},{1},{2}", x, y, z));
    add(line);
    if (line == "}")
      origin = {};
  }
}

llvm::Expected<Shader> kerf::spirv::translate(StringRef bytes, ArrayRef<std::string> wanted,
                                              unsigned metal) {
  Shader shader;
  auto read = [&]() -> Error {
    Words module;
    if (Error error = readValidModule(bytes).moveInto(module))
      return error;
    shader.sources = embeddedSources(module);
    spvc_context context = nullptr;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
      return createStringError("SPIRV-Cross is out of memory");
    llvm::scope_exit destroy([&] { spvc_context_destroy(context); });
    return crossCompile(context, hoistLoopLines(module), wanted, metal, shader);
  };

  // SPIRV-Cross asserts, or throws past its C interface, on some valid modules.
  std::optional<std::string> problem;
  llvm::CrashRecoveryContext::Enable();
  if (!llvm::CrashRecoveryContext().RunSafely([&] {
        if (Error error = read())
          problem = llvm::toString(std::move(error));
      }))
    problem = "SPIRV-Cross failed on this module; 'spirv-opt -O' may rewrite it to a form it reads";
  if (problem)
    return createStringError(*problem);
  finishText(shader);
  return shader;
}
