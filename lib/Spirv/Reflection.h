// What a host must know of a shader, read through SPIRV-Cross.

#ifndef KERF_LIB_SPIRV_REFLECTION_H
#define KERF_LIB_SPIRV_REFLECTION_H

#include "kerf/Spirv/Spirv.h"
#include <spirv_cross_c.h>

namespace kerf::spirv {

/// Lists the resources in the order of their sets and bindings, with the push constants and the
/// buffer sizes last, and tells `compiler` to number MSL's arguments in that order.
llvm::Expected<std::vector<Resource>> bindResources(spvc_compiler compiler);

/// Renames the specialisation constants that `using namespace metal` would make ambiguous.
void renameConstants(spvc_compiler compiler);

/// Fills in the workgroup size and the specialisation constants, once `shader.msl` is there.
void readConstants(spvc_compiler compiler, Shader &shader);

} // namespace kerf::spirv

#endif // KERF_LIB_SPIRV_REFLECTION_H
