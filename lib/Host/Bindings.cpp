#include "kerf/Dialect/Diagnostics.h"
#include "kerf/Host/Host.h"

using namespace kerf;

llvm::FailureOr<std::string> kerf::printHostBindings(ModuleOp module, HostLanguage language,
                                                     const HostOptions &options) {
  Reporter(module).refuse(module.getLoc(), Diag::Untranslatable,
                          "this version of kerf writes no host bindings");
  return mlir::failure();
}
