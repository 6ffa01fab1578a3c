// Values that stand both among kerf's arguments and in a build's compile commands.

#ifndef KERF_COMMANDLINE_VALUES_H
#define KERF_COMMANDLINE_VALUES_H

#include "Failure.h"
#include "kerf/Driver/Compile.h"

namespace kerf::cli {

/// Reads `3.1` as 310.
Expected<unsigned> parseMetalVersion(StringRef text);
/// Reads `90`, `sm_90`, `sm_90a` or `compute_90`.
Expected<unsigned> parseArchitecture(StringRef text);
/// Reads `4096`, `1.5GiB` or `200 MB`.
Expected<uint64_t> parseBytes(StringRef text);

/// Applies the value of `-std=`.
Error setStandard(Options &options, StringRef standard);
/// Adds `folder` after `flag`, unless it holds the CUDA toolkit's headers, which would hide kerf's.
void addIncludePath(Options &options, StringRef flag, StringRef folder);

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_VALUES_H
