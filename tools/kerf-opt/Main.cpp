// kerf-opt runs kerf's passes on the text of the dialect.

#include "kerf/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<kerf::KerfDialect>();
  kerf::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "kerf's passes\n", registry));
}
