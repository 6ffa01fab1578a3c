// The sizes that the user states for a kernel's buffers and textures.

#ifndef KERF_PASSES_CHECKTARGET_SIZES_H
#define KERF_PASSES_CHECKTARGET_SIZES_H

#include "kerf/Dialect/Types.h"
#include "llvm/Support/Error.h"

namespace kerf {

struct ResourceSize {
  std::string name;
  /// Empty if the size was given in bytes.
  SmallVector<uint64_t, 3> extents;
  /// Of one element if there are extents, else of the whole. 0 leaves it to the parameter's type.
  uint64_t bytes = 0;

  uint64_t totalBytes(uint64_t elementBytes) const;
};

/// Reads `NAME=WxH:FORMAT`, `NAME=COUNT` or `NAME=64MiB`.
llvm::Expected<ResourceSize> parseResourceSize(StringRef text);
/// Reads `4096`, `64KiB` or `1.5GB`.
std::optional<uint64_t> parseBytes(StringRef text);
/// `1.5 GiB`, or below a mebibyte `65536 bytes`.
std::string formatBytes(uint64_t bytes);

} // namespace kerf

#endif // KERF_PASSES_CHECKTARGET_SIZES_H
