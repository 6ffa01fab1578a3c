// A place in the user's source where compiled code calls the runtime.

#ifndef KERF_LIB_RUNNER_SITE_H
#define KERF_LIB_RUNNER_SITE_H

#include <cstdint>
#include <string>

namespace kerf::runner {

enum class AccessKind : uint8_t { Read, Write, AtomicRead, AtomicWrite };

inline bool writes(AccessKind kind) {
  return kind == AccessKind::Write || kind == AccessKind::AtomicWrite;
}
inline bool isAtomic(AccessKind kind) {
  return kind == AccessKind::AtomicRead || kind == AccessKind::AtomicWrite;
}

struct Site {
  /// `file:line:column`
  std::string place;
  // The rest describes a memory access.
  AccessKind kind = AccessKind::Read;
  bool isVolatile = false;
  /// An atomic that counts as writing only the bytes that it changes.
  bool preservesBytes = false;
  uint32_t alignment = 1;
};

} // namespace kerf::runner

#endif // KERF_LIB_RUNNER_SITE_H
