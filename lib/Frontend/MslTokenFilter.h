// Turns the preprocessed tokens of an MSL file into C++ that Clang's parser takes. Every token that
// it adds has the location of the one that it stands for.

#ifndef KERF_LIB_FRONTEND_MSLTOKENFILTER_H
#define KERF_LIB_FRONTEND_MSLTOKENFILTER_H

#include "MslSema.h"
#include "clang/Lex/Token.h"
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace kerf::msl {

/// `tokens` and the result end with the end-of-file token.
std::vector<clang::Token> filterTokens(llvm::ArrayRef<clang::Token> tokens,
                                       clang::Preprocessor &preprocessor, const Wrappers &wrappers);

} // namespace kerf::msl

#endif // KERF_LIB_FRONTEND_MSLTOKENFILTER_H
