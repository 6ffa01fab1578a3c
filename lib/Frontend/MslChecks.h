// Errors for what Clang takes as C++ but is not MSL.

#ifndef KERF_LIB_FRONTEND_MSLCHECKS_H
#define KERF_LIB_FRONTEND_MSLCHECKS_H

#include "MslSema.h"

namespace kerf {
class ParsedFile;
} // namespace kerf

namespace kerf::msl {

/// Reports the types that Metal lacks, and conversions between address spaces. Adds the
/// `wrappers` with which another parse would do without such a conversion.
void checkFile(ParsedFile &file, Wrappers &wrappers);

} // namespace kerf::msl

#endif // KERF_LIB_FRONTEND_MSLCHECKS_H
