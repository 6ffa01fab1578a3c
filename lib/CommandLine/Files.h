// Reading files, and replacing them so that a failure or a kill leaves each one whole.

#ifndef KERF_COMMANDLINE_FILES_H
#define KERF_COMMANDLINE_FILES_H

#include "Failure.h"

namespace kerf::cli {

constexpr size_t maxFileBytes = size_t(16) << 20;

/// Reads a file or standard input, but stops soon after `maxFileBytes`.
Expected<std::string> readFile(StringRef path);

/// The absolute path, after symbolic links, of a file that need not exist.
std::string realPath(StringRef path);
/// The real path: relative if it is under the working directory, and otherwise absolute.
std::string workingPath(StringRef path);

/// Devices and pipes, which are written to and not replaced.
bool isSpecialFile(StringRef path);

struct Output {
  std::string path, bytes;
};

/// Writes every file beside its place before it moves any there. Links and permissions stay.
Error writeFiles(ArrayRef<Output> outputs);

/// A rule for Make and Ninja.
Expected<std::string> depfileRule(StringRef target, ArrayRef<std::string> prerequisites);

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_FILES_H
