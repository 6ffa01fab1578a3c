// The kerf command: options, files and reports around `kerf::compile()`.

#ifndef KERF_COMMANDLINE_COMMANDLINE_H
#define KERF_COMMANDLINE_COMMANDLINE_H

#include "llvm/ADT/ArrayRef.h"

namespace kerf {

/// Does what `arguments`, which exclude the program's name, ask for. Returns the exit status.
int runCommandLine(llvm::ArrayRef<const char *> arguments);

} // namespace kerf

#endif // KERF_COMMANDLINE_COMMANDLINE_H
