// Declares swizzles as properties of the vector classes. There are over 600 of them, each needing
// its own accessors, so a file gets only those that it mentions.

#ifndef KERF_LIB_FRONTEND_MSLSWIZZLES_H
#define KERF_LIB_FRONTEND_MSLSWIZZLES_H

#include "clang/Lex/Token.h"
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace kerf::msl {

/// The members, for a vector of `width` components of type `T`, behind the swizzles in `file`.
std::vector<clang::Token> declareSwizzles(llvm::ArrayRef<clang::Token> file, unsigned width,
                                          clang::Preprocessor &preprocessor);

} // namespace kerf::msl

#endif // KERF_LIB_FRONTEND_MSLSWIZZLES_H
