// The command lines and the file system that Clang parses each language with.

#ifndef KERF_LIB_FRONTEND_INVOCATION_H
#define KERF_LIB_FRONTEND_INVOCATION_H

#include "kerf/Frontend/Frontend.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace clang {
class CompilerInvocation;
class DiagnosticsEngine;
class HeaderSearch;
} // namespace clang
namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace kerf {

/// What a CUDA file sees without including anything. Each costs more to parse than the one before.
enum class CudaHeaders {
  Prelude,
  /// Also kerf's small C and C++ library, in place of the host's.
  StandIns,
  /// Also the C and C++ headers that nvcc includes unasked. The toolkit's libraries, such as
  /// cuBLAS, can be included, and stand on the prelude.
  PreludeAndHost,
  /// The toolkit's headers, but for cooperative groups, of which kerf can translate only its own.
  ToolkitWithOwnGroups,
  Toolkit,
};

struct HeaderChoice {
  CudaHeaders level = CudaHeaders::Prelude;
  /// kerf's stand-ins take the place of PyTorch's headers.
  bool hasTorch = false;
  /// The toolkit's `__half` has no operators or conversions, as in PyTorch's builds.
  bool hidesHalfOperators = false;
  /// The file uses `texture<...>`, a name that is otherwise its own to define.
  bool hasTextureReferences = false;
  /// MSL names a type of `simd/simd.h`, which Apple's compiler has without that header.
  bool hasSimd = false;
  /// Where the host's C and C++ headers are, if it has them. The first parse finds out.
  std::vector<std::string> hostFolders;
};

/// The toolkit's root folder, or an empty string if there is none.
std::string findCudaToolkit(const ParseOptions &options);
std::vector<std::string> findHostFolders(const clang::HeaderSearch &search);
/// Whether a level above that of `headers` would find `header`.
bool isInstalled(llvm::StringRef header, const ParseOptions &options, const HeaderChoice &headers);

/// The disk, under the preludes and the overlays.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createFileSystem(const ParseOptions &options,
                                                                 const HeaderChoice &headers);

/// Reports to `diagnostics` and returns null if the user's arguments are wrong.
std::shared_ptr<clang::CompilerInvocation> createInvocation(llvm::StringRef path,
                                                            const ParseOptions &options,
                                                            const HeaderChoice &headers,
                                                            clang::DiagnosticsEngine &diagnostics);

/// Up to CudaHeaders::StandIns, this identifier follows the prelude.
constexpr llvm::StringLiteral preludeEndMarker = "__kerf_prelude_end";

/// The directives that precede the file. The user's macros and `-include` files come after the
/// prelude, so they can use it and cannot damage it.
std::string preludeDirectives(const ParseOptions &options, const HeaderChoice &headers);
std::string userDirectives(const ParseOptions &options);

} // namespace kerf

#endif // KERF_LIB_FRONTEND_INVOCATION_H
