// Clang's lexer over one text, with no preprocessing.

#ifndef KERF_COMMANDLINE_RAWTOKENS_H
#define KERF_COMMANDLINE_RAWTOKENS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace kerf::cli {

/// Visits each token and comment as a slice of `text`, and says whether it starts a logical line.
void forEachRawToken(const std::string &text,
                     llvm::function_ref<void(llvm::StringRef token, bool startsLine)> visit);

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_RAWTOKENS_H
