// One input file: read, decoded and compiled, with nothing written yet.

#ifndef KERF_COMMANDLINE_JOB_H
#define KERF_COMMANDLINE_JOB_H

#include "BuildFlags.h"
#include "Command.h"

namespace kerf::cli {

struct FileEdit {
  std::string before, after;
};
/// The bytes of the files that change, by real path.
using Edits = std::map<std::string, FileEdit>;

struct Job {
  /// As diagnostics name it.
  std::string file;
  /// Why the file could not be compiled at all, if it could not.
  std::string failure;
  /// Its `text` is the bytes to write.
  Result result;
  /// For `-i` and `--diff`.
  Edits edits;
};

/// Compiles the file at `path` as if `earlier` had been made.
Job runJob(const Command &command, const BuildFlags &build, StringRef path,
           const Edits &earlier = {});

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_JOB_H
