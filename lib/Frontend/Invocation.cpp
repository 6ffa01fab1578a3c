#include "Invocation.h"
#include "kerf/Frontend/Installation.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace kerf {
namespace {

struct EmbeddedFile {
  const char *path;
  const char *text;
};

const EmbeddedFile preludes[] = {
#include "Preludes.inc"
};

/// Headers whose contents the implicitly included prelude already has.
const char *const subsumedHeaders[] = {
    "cuda/builtin_types.h",
    "cuda/channel_descriptor.h",
    "cuda/crt/host_defines.h",
    "cuda/cuda_profiler_api.h",
    "cuda/cuda_runtime_api.h",
    "cuda/cuda_surface_types.h",
    "cuda/cuda_texture_types.h",
    "cuda/device_atomic_functions.h",
    "cuda/device_functions.h",
    "cuda/device_launch_parameters.h",
    "cuda/device_types.h",
    "cuda/driver_functions.h",
    "cuda/driver_types.h",
    "cuda/host_defines.h",
    "cuda/math_functions.h",
    "cuda/surface_types.h",
    "cuda/texture_types.h",
    "cuda/vector_functions.h",
    "cuda/vector_types.h",
    "msl/metal_array",
    "msl/metal_assert",
    "msl/metal_atomic",
    "msl/metal_common",
    "msl/metal_compute",
    "msl/metal_geometric",
    "msl/metal_graphics",
    "msl/metal_integer",
    "msl/metal_limits",
    "msl/metal_logging",
    "msl/metal_math",
    "msl/metal_matrix",
    "msl/metal_numeric",
    "msl/metal_pack",
    "msl/metal_quadgroup",
    "msl/metal_relational",
    "msl/metal_simdgroup",
    "msl/metal_simdgroup_matrix",
    "msl/metal_texture",
    "msl/metal_type_traits",
    "msl/metal_types",
    "msl/metal_uniform",
    "msl/metal_utility",
    // What needs these is left out of the parse.
    "msl/CoreImage/CoreImage.h",
    "msl/MetalPerformancePrimitives/MetalPerformancePrimitives.h",
    "msl/RealityKit/RealityKit.h",
    "msl/SceneKit/scn_metal",
    "msl/SwiftUI/SwiftUI.h",
    "msl/SwiftUI/SwiftUI_Metal.h",
    "msl/metal_command_buffer",
    "msl/metal_cooperative_tensor",
    "msl/metal_imageblocks",
    "msl/metal_mesh",
    "msl/metal_raytracing",
    "msl/metal_tensor",
    "msl/metal_visible_function_table",
};

/// The parts of CUB that the prelude's `cub/cub.cuh` has.
const char *const cubHeaders[] = {
    "block/block_load",  "block/block_reduce",      "block/block_scan",
    "block/block_store", "thread/thread_operators", "util_type",
    "version",           "warp/warp_reduce",        "warp/warp_scan"};

/// The parts of `simd/simd.h`.
const char *const simdHeaders[] = {"base",         "common", "geometry", "math",   "matrix",
                                   "matrix_types", "packed", "types",    "vector", "vector_types"};

/// The parts of libcu++ that only give the host's names another namespace.
const char *const mirroredHeaders[] = {"cfloat", "climits", "cstddef", "cstdint", "type_traits"};

/// The headers that `kerf/standard.h` stands in for.
const char *const standardHeaders[] = {"algorithm",
                                       "array",
                                       "cctype",
                                       "cfloat",
                                       "cinttypes",
                                       "climits",
                                       "cmath",
                                       "cstdarg",
                                       "cstddef",
                                       "cstdint",
                                       "cstdio",
                                       "cstdlib",
                                       "cstring",
                                       "ctime",
                                       "ctype.h",
                                       "deque",
                                       "exception",
                                       "functional",
                                       "initializer_list",
                                       "inttypes.h",
                                       "iomanip",
                                       "iostream",
                                       "iterator",
                                       "limits",
                                       "list",
                                       "map",
                                       "math.h",
                                       "memory",
                                       "mutex",
                                       "new",
                                       "numeric",
                                       "optional",
                                       "ostream",
                                       "set",
                                       "sstream",
                                       "stdexcept",
                                       "stdio.h",
                                       "stdlib.h",
                                       "string",
                                       "string.h",
                                       "string_view",
                                       "sys/types.h",
                                       "time.h",
                                       "tuple",
                                       "type_traits",
                                       "unordered_map",
                                       "unordered_set",
                                       "utility",
                                       "vector"};

const std::string preludeRoot = "/kerf-prelude/";

using Arguments = std::vector<std::string>;

bool isMacroArgument(StringRef argument) {
  return argument.starts_with("-D") || argument.starts_with("-U");
}

constexpr StringRef forcedInclude = "-include";

std::vector<const char *> pointersTo(const Arguments &arguments) {
  std::vector<const char *> pointers;
  for (const std::string &argument : arguments)
    pointers.push_back(argument.c_str());
  return pointers;
}

/// The wheel has its own copy of Clang's headers.
std::string clangResources() {
  std::string own = installedPath("share/kerf");
  return sys::fs::exists(own + "/include") ? own : KERF_CLANG_RESOURCES;
}

bool toolkitHasHeader(StringRef toolkit, StringRef header) {
  return !toolkit.empty() && (sys::fs::exists(toolkit + "/include/" + header) ||
                              sys::fs::exists(toolkit + "/include/cccl/" + header));
}

bool hasHeader(ArrayRef<std::string> folders, StringRef header) {
  return any_of(folders, [&](StringRef folder) { return sys::fs::exists(folder + "/" + header); });
}

Arguments commonArguments(const ParseOptions &options) {
  // Unlike -w, -Wno-everything silences the warnings that Clang makes errors and nvcc does not.
  Arguments arguments = {"-w",       "-std=c++17",          "-fsyntax-only", "-Wno-everything",
                         "-isystem", preludeRoot + "common"};
  if (options.executable)
    arguments.emplace_back("-D__KERF_EXECUTABLE__");
  if (options.executable || options.emulated)
    arguments.emplace_back("-D__KERF_EMULATED__");
  for (StringRef argument : options.arguments) {
    bool namesMetalVersion = argument.starts_with("-std=") && argument.contains("metal");
    if (!isMacroArgument(argument) && !argument.starts_with(forcedInclude) && !namesMetalVersion)
      arguments.push_back(argument.str());
  }
  return arguments;
}

std::shared_ptr<clang::CompilerInvocation>
mslInvocation(StringRef path, const ParseOptions &options, clang::DiagnosticsEngine &diagnostics) {
  Arguments arguments = commonArguments(options);
  // The host's triple lets kerf-run execute the same parse.
  arguments.insert(arguments.end(),
                   {"-triple", sys::getProcessTriple(), "-fgnuc-version=4.2.1", "-fdeclspec",
                    "-fno-builtin", "-fno-rtti", "-fno-threadsafe-statics", "-nostdsysteminc",
                    "-nobuiltininc", "-ffloat16-excess-precision=none",
                    "-fbfloat16-excess-precision=none", "-isystem", preludeRoot + "msl",
                    "-D__METAL_VERSION__=" + std::to_string(options.target.metal), "-x", "c++",
                    path.str()});
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, pointersTo(arguments), diagnostics))
    return nullptr;
  return invocation;
}

std::shared_ptr<clang::CompilerInvocation> cudaInvocation(StringRef path,
                                                          const ParseOptions &options,
                                                          const HeaderChoice &headers,
                                                          clang::DiagnosticsEngine &diagnostics) {
  // Clang's driver is what knows where the host's headers are.
  Arguments arguments = commonArguments(options);
  arguments.insert(arguments.begin(), KERF_CLANG_PROGRAM);
  arguments.insert(arguments.end(),
                   {"-resource-dir", clangResources(), "--cuda-device-only", "-nocudainc",
                    "-nocudalib", "--cuda-path=" + preludeRoot,
                    "--cuda-gpu-arch=sm_" + std::to_string(options.target.sm), "-Xclang",
                    "-target-sdk-version=12.9", "--cuda-feature=+ptx88", "-fgnu-keywords"});
  if (headers.level != CudaHeaders::Toolkit)
    arguments.insert(arguments.end(), {"-isystem", preludeRoot + "groups"});
  if (headers.level >= CudaHeaders::ToolkitWithOwnGroups) {
    std::string include = findCudaToolkit(options) + "/include";
    arguments.insert(arguments.end(), {"-isystem", include, "-isystem", include + "/cccl"});
  } else {
    arguments.insert(arguments.end(), {"-isystem", preludeRoot + "cuda"});
    if (options.emulated || options.executable ||
        (headers.level != CudaHeaders::Prelude && !isInstalled("cub/cub.cuh", options, headers)))
      arguments.insert(arguments.end(), {"-isystem", preludeRoot + "collectives"});
  }
  if (headers.level == CudaHeaders::StandIns)
    arguments.insert(arguments.end(), {"-nostdlibinc", "-isystem", preludeRoot + "standard"});
  if (headers.hasTorch)
    arguments.insert(arguments.end(), {"-isystem", preludeRoot + "torch"});
  if (headers.hidesHalfOperators)
    arguments.insert(arguments.end(),
                     {"-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__",
                      "-D__CUDA_NO_HALF2_OPERATORS__", "-D__CUDA_NO_BFLOAT16_CONVERSIONS__"});
  if (std::string toolkit =
          headers.level == CudaHeaders::PreludeAndHost ? findCudaToolkit(options) : "";
      !toolkit.empty())
    arguments.insert(arguments.end(),
                     {"-idirafter", toolkit + "/include", "-idirafter", toolkit + "/include/cccl"});
  arguments.insert(arguments.end(), {"-x", "cuda", path.str()});
  clang::CreateInvocationOptions driver;
  driver.Diags = &diagnostics;
  return clang::createInvocation(pointersTo(arguments), driver);
}

/// The toolkit's libraries include its core headers by quoted names, which no search path
/// overrides. This makes the toolkit's copies lead to the prelude's.
void redirectToPrelude(vfs::InMemoryFileSystem &memory, const ParseOptions &options) {
  for (const std::string &root :
       {findCudaToolkit(options), std::string("/usr/local"), std::string("/usr")}) {
    if (!toolkitHasHeader(root, "vector_types.h"))
      continue;
    auto redirect = [&](StringRef header) {
      std::string text = ("#include <" + preludeRoot + header + ">\n").str();
      if (header.consume_front("cuda/") && header != "cuda.h")
        memory.addFile(root + "/include/" + header, 0, MemoryBuffer::getMemBufferCopy(text));
    };
    for (const EmbeddedFile &file : preludes)
      redirect(file.path);
    llvm::for_each(subsumedHeaders, redirect);
  }
}

} // namespace

std::vector<std::string> findHostFolders(const clang::HeaderSearch &search) {
  std::vector<std::string> folders;
  for (const clang::DirectoryLookup &folder : search.search_dir_range())
    if (folder.isSystemHeaderDirectory())
      folders.push_back(folder.getName().str());
  if (!hasHeader(folders, "cstdlib") || !hasHeader(folders, "stdio.h"))
    return {};
  return folders;
}

bool isInstalled(StringRef header, const ParseOptions &options, const HeaderChoice &headers) {
  // The toolkit's headers stand on the host's.
  if (headers.hostFolders.empty() || headers.level >= CudaHeaders::ToolkitWithOwnGroups)
    return false;
  return toolkitHasHeader(findCudaToolkit(options), header) ||
         (headers.level == CudaHeaders::StandIns && hasHeader(headers.hostFolders, header));
}

std::string findCudaToolkit(const ParseOptions &options) {
  if (!options.cudaPath.empty())
    return options.cudaPath;
  std::vector<std::string> candidates;
  for (const char *variable : {"CUDA_PATH", "CUDA_HOME"})
    if (std::optional<std::string> value = sys::Process::GetEnv(variable))
      candidates.push_back(*value);
  SmallString<128> nvcc;
  if (ErrorOr<std::string> found = sys::findProgramByName("nvcc"))
    if (!sys::fs::real_path(*found, nvcc))
      candidates.push_back(sys::path::parent_path(sys::path::parent_path(nvcc)).str());
  candidates.emplace_back("/usr/local/cuda");
  for (const std::string &candidate : candidates)
    if (toolkitHasHeader(candidate, "cuda_runtime.h"))
      return candidate;
  return "";
}

IntrusiveRefCntPtr<vfs::FileSystem> createFileSystem(const ParseOptions &options,
                                                     const HeaderChoice &headers) {
  auto memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto files = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
  files->pushOverlay(memory);
  for (const EmbeddedFile &file : preludes)
    memory->addFile(preludeRoot + file.path, 0, MemoryBuffer::getMemBuffer(file.text));
  for (const char *header : subsumedHeaders)
    memory->addFile(preludeRoot + header, 0, MemoryBuffer::getMemBuffer(""));
  for (const char *header : simdHeaders)
    memory->addFile(preludeRoot + "msl/simd/" + header + ".h", 0,
                    MemoryBuffer::getMemBuffer("#include <simd/simd.h>\n"));
  if (options.target.isCUDA() && headers.level < CudaHeaders::ToolkitWithOwnGroups) {
    for (const char *header : mirroredHeaders)
      memory->addFile(preludeRoot + "cuda/cuda/std/" + header, 0,
                      MemoryBuffer::getMemBufferCopy(
                          (Twine("#include <") + header +
                           ">\nnamespace std {}\nnamespace cuda::std { using namespace ::std; }\n")
                              .str()));
    for (const char *header : cubHeaders)
      memory->addFile(preludeRoot + "collectives/cub/" + header + ".cuh", 0,
                      MemoryBuffer::getMemBuffer("#include <cub/cub.cuh>\n"));
    redirectToPrelude(*memory, options);
  }
  if (headers.level == CudaHeaders::StandIns)
    for (const char *header : standardHeaders)
      memory->addFile(preludeRoot + "standard/" + header, 0,
                      MemoryBuffer::getMemBuffer("#include <kerf/standard.h>\n"));
  for (const auto &[path, text] : options.overlays)
    memory->addFile(path, 0, MemoryBuffer::getMemBufferCopy(text, path));
  return files;
}

std::shared_ptr<clang::CompilerInvocation> createInvocation(StringRef path,
                                                            const ParseOptions &options,
                                                            const HeaderChoice &headers,
                                                            clang::DiagnosticsEngine &diagnostics) {
  std::shared_ptr<clang::CompilerInvocation> invocation =
      options.target.isMSL() ? mslInvocation(path, options, diagnostics)
                             : cudaInvocation(path, options, headers, diagnostics);
  if (!invocation)
    return nullptr;
  // Clang's guess at a misspelt name would put code in the tree that the user did not write.
  invocation->getLangOpts().SpellChecking = false;
  invocation->getDiagnosticOpts().ErrorLimit = 0;
  invocation->getFrontendOpts().DisableFree = false;
  return invocation;
}

std::string preludeDirectives(const ParseOptions &options, const HeaderChoice &headers) {
  std::string text;
  if (options.target.isMSL())
    text = "#include <metal_stdlib>\n";
  else if (headers.level >= CudaHeaders::ToolkitWithOwnGroups)
    text = "#include <kerf_toolkit.h>\n";
  else
    text = "#include <cuda_runtime.h>\n";
  if (headers.hasSimd)
    text += "#include <simd/simd.h>\n";
  // PyTorch's headers bring these, and most of each can be left out.
  if (headers.hasTorch)
    text += "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n";
  if (headers.level <= CudaHeaders::StandIns)
    text += preludeEndMarker.str() + "\n";
  if (headers.level == CudaHeaders::StandIns || headers.level == CudaHeaders::PreludeAndHost)
    text += "#include <kerf/host_headers.h>\n";
  if (headers.hasTorch)
    text += "#include <kerf/torch.h>\n";
  if (headers.hasTextureReferences)
    text += "#include <kerf_texture_references.h>\n";
  return text;
}

std::string userDirectives(const ParseOptions &options) {
  std::string text;
  for (StringRef argument : make_filter_range(options.arguments, isMacroArgument)) {
    auto [name, value] = argument.drop_front(2).split('=');
    if (argument.starts_with("-U"))
      text += ("#undef " + name + "\n").str();
    else
      text += ("#define " + name + " " + (argument.contains('=') ? value : "1") + "\n").str();
  }
  text += "#include <assert.h>\n";
  for (StringRef argument : options.arguments)
    if (argument.consume_front(forcedInclude))
      text += ("#include \"" + argument + "\"\n").str();
  return text;
}

} // namespace kerf
