// Errors for what Clang takes as C++ but is not MSL.

#ifndef KERF_LIB_FRONTEND_MSLCHECKS_H
#define KERF_LIB_FRONTEND_MSLCHECKS_H

namespace kerf {
class ParsedFile;
} // namespace kerf

namespace kerf::msl {

/// Reports the types that Metal lacks, and conversions between address spaces.
void checkFile(ParsedFile &file);

} // namespace kerf::msl

#endif // KERF_LIB_FRONTEND_MSLCHECKS_H
