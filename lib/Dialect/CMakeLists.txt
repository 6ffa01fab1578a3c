kerf_add_library(KerfDialect MLIR LLVM)
