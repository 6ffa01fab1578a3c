// kerf-opt runs kerf's passes on the text of its dialect, or imports that of upstream MLIR.

#include "kerf/Passes.h"
#include "kerf/Upstream/Upstream.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  kerf::registerDialects(registry);
  kerf::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "kerf's passes\n", registry));
}
