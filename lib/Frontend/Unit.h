// One parse of one file, against one choice of headers.

#ifndef KERF_LIB_FRONTEND_UNIT_H
#define KERF_LIB_FRONTEND_UNIT_H

#include "Invocation.h"
#include "Linking.h"
#include "MslSema.h"

namespace kerf {

/// What a parse has learnt that would make the next one go better.
struct Adjustments {
  HeaderChoice headers;
  msl::Wrappers wrappers;
  /// Where MSL names a library that the prelude lacks.
  std::set<clang::SourceLocation> unmodelled;
  /// Where it stores through a swizzle of a swizzle.
  std::set<clang::SourceLocation> nestedSwizzles;
  bool hasSharedObjects = false;
  std::vector<Preamble> preambles;
};

struct Attempt {
  std::unique_ptr<ParsedFile> file;
  Adjustments suggested;
  /// Nothing was wrong, in host code either; or nothing can help.
  bool isFinal = false;
  /// How many errors remain, of which `file` may show fewer.
  size_t errors = 0;
  /// Headers that were not found and that a costlier choice has, and whether there are others.
  std::vector<std::string> unread;
  bool lacksHeader = false;
  /// A directive asks for the version of something that was not read.
  bool testsVersion = false;
};

Attempt attemptParse(llvm::StringRef path, llvm::StringRef text, const ParseOptions &options,
                     const Adjustments &adjustments);

} // namespace kerf

#endif // KERF_LIB_FRONTEND_UNIT_H
