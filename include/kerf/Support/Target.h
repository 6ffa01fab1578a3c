// The two kernel languages, and the oldest hardware that a piece of output must suit.

#ifndef KERF_SUPPORT_TARGET_H
#define KERF_SUPPORT_TARGET_H

namespace kerf {

enum class Language { CUDA, MSL };

struct Target {
  Language language = Language::CUDA;
  /// As `__METAL_VERSION__` counts: 310 is Metal 3.1.
  unsigned metal = 300;
  /// As `sm_75` counts.
  unsigned sm = 75;

  bool isCUDA() const { return language == Language::CUDA; }
  bool isMSL() const { return language == Language::MSL; }
};

inline const char *languageName(Language language) {
  return language == Language::CUDA ? "CUDA" : "Metal";
}

} // namespace kerf

#endif // KERF_SUPPORT_TARGET_H
