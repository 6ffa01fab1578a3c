// Declares swizzles as properties of the vector classes. There are over 600 of them, each needing
// its own accessors, so a file gets only those that it mentions.

#ifndef KERF_LIB_FRONTEND_MSLSWIZZLES_H
#define KERF_LIB_FRONTEND_MSLSWIZZLES_H

#include "clang/Lex/Token.h"
#include <set>
#include <vector>

namespace clang {
class Diagnostic;
class Preprocessor;
} // namespace clang

namespace kerf::msl {

/// The members, for a vector of `width` components of type `T`, behind the swizzles in `file`.
std::vector<clang::Token> declareSwizzles(llvm::ArrayRef<clang::Token> file, unsigned width,
                                          clang::Preprocessor &preprocessor);

/// A swizzle is no lvalue to Clang. If `error` is about a store to a swizzle of one, as in
/// `color.rgb.r = 1`, this gives the place of the first.
std::optional<clang::SourceLocation> findNestedSwizzle(const clang::Diagnostic &error,
                                                       llvm::ArrayRef<clang::Token> tokens);
/// Makes the swizzle at each of `places` and the one after it a single swizzle.
void joinSwizzles(std::vector<clang::Token> &tokens, const std::set<clang::SourceLocation> &places,
                  clang::Preprocessor &preprocessor);

} // namespace kerf::msl

#endif // KERF_LIB_FRONTEND_MSLSWIZZLES_H
