#include "kerf/Passes.h"

namespace kerf {

#include "kerf/Passes/Registration.inc"

} // namespace kerf
