// Turns inline PTX into C++ that can be translated and run. An instruction becomes a call of the
// prelude's function of its name, from `kerf/ptx.h`.

#ifndef KERF_LIB_FRONTEND_INLINEPTX_H
#define KERF_LIB_FRONTEND_INLINEPTX_H

#include "clang/Lex/Token.h"
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace kerf {

/// Reads the statement that starts with `keyword`, and gives the tokens of its C++. If any part of
/// it has none, they are the tokens that were read.
std::vector<clang::Token> readInlinePtx(const clang::Token &keyword,
                                        clang::Preprocessor &preprocessor);

} // namespace kerf

#endif // KERF_LIB_FRONTEND_INLINEPTX_H
