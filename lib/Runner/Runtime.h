// The functions that compiled kernels call: those that instrumentation adds, and those that the
// preludes declare in kerf_runtime.h.

#ifndef KERF_LIB_RUNNER_RUNTIME_H
#define KERF_LIB_RUNNER_RUNTIME_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace kerf::runner {

struct RuntimeFunction {
  llvm::StringRef name;
  void *address;
};

llvm::ArrayRef<RuntimeFunction> runtimeFunctions();

} // namespace kerf::runner

#endif // KERF_LIB_RUNNER_RUNTIME_H
