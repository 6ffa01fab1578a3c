// Parsing a whole prelude would be most of kerf's time on a small file, and a file uses little of
// it.

#ifndef KERF_LIB_FRONTEND_PRELUDETRIMMER_H
#define KERF_LIB_FRONTEND_PRELUDETRIMMER_H

#include "clang/Lex/Token.h"
#include <vector>

namespace kerf {

/// Returns `prelude` without the functions and classes that `file` cannot reach by name. Overloads
/// stay or go together, so whatever the file does name means what it would have.
std::vector<clang::Token> trimPrelude(llvm::ArrayRef<clang::Token> prelude,
                                      llvm::ArrayRef<clang::Token> file);

} // namespace kerf

#endif // KERF_LIB_FRONTEND_PRELUDETRIMMER_H
