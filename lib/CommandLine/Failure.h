// Mistakes in usage and failed I/O, which end the command with status 2.

#ifndef KERF_COMMANDLINE_FAILURE_H
#define KERF_COMMANDLINE_FAILURE_H

#include "llvm/Support/Error.h"

namespace kerf::cli {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using llvm::Twine;

inline Error failure(const Twine &message) { return llvm::createStringError(message); }

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_FAILURE_H
