// The entry points by which a stock mlir-opt loads kerf's dialect and passes.

#include "kerf/Passes.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

extern "C" LLVM_ATTRIBUTE_WEAK mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "kerf", LLVM_VERSION_STRING,
          [](mlir::DialectRegistry *registry) { registry->insert<kerf::KerfDialect>(); }};
}

extern "C" LLVM_ATTRIBUTE_WEAK mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "kerf", LLVM_VERSION_STRING, kerf::registerPasses};
}
