// Reading MLIR text that may be in upstream dialects, for the pass `kerf-import-gpu`.

#ifndef KERF_UPSTREAM_UPSTREAM_H
#define KERF_UPSTREAM_UPSTREAM_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace kerf {

/// Adds kerf's dialect and all of MLIR's, so that host code parses and any op can be named.
void registerDialects(mlir::DialectRegistry &registry);

/// Parses and verifies `text` as the file `path`; null after an error. The names of upstream
/// values, which MLIR's parser drops, are kept in their locations.
mlir::OwningOpRef<mlir::ModuleOp> parseMLIR(llvm::StringRef text, llvm::StringRef path,
                                            mlir::MLIRContext &context);

/// Whether `module` holds ops of other dialects, so that `kerf-import-gpu` must run first.
bool isUpstream(mlir::ModuleOp module);

} // namespace kerf

#endif // KERF_UPSTREAM_UPSTREAM_H
