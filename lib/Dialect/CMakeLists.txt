kerf_add_library(KerfDialect MLIR LLVM)
kerf_precompile_dialect(KerfDialect)
