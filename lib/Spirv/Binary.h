// The words of a SPIR-V module: validation, and the debug instructions.

#ifndef KERF_LIB_SPIRV_BINARY_H
#define KERF_LIB_SPIRV_BINARY_H

#include "kerf/Spirv/Spirv.h"

namespace kerf::spirv {

using Words = std::vector<uint32_t>;

/// The module in this machine's byte order, if it is valid. The functions below rely on that.
llvm::Expected<Words> readValidModule(llvm::StringRef bytes);

/// The source texts that the module embeds, by path.
std::map<std::string, std::string> embeddedSources(llvm::ArrayRef<uint32_t> module);

/// Moves line markers out of the conditions and steps of loops. SPIRV-Cross takes a marker there
/// for a statement, and would turn each `for` into an endless loop with a `break`.
Words hoistLoopLines(llvm::ArrayRef<uint32_t> module);

} // namespace kerf::spirv

#endif // KERF_LIB_SPIRV_BINARY_H
