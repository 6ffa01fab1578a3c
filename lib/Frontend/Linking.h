// Completes a file from the sources beside it, as a linker does, or a host that joins their texts.

#ifndef KERF_LIB_FRONTEND_LINKING_H
#define KERF_LIB_FRONTEND_LINKING_H

#include "kerf/Frontend/Frontend.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace kerf {

/// A file to read before the text, and what the user is told of that.
struct Preamble {
  std::string path;
  ParseDiagnostic remark;
};

using TextParser = llvm::function_ref<std::unique_ptr<ParsedFile>(
    llvm::StringRef path, llvm::StringRef text, llvm::ArrayRef<Preamble>)>;

/// Parses `text` with the sources that it needs, whose kernels become plain functions.
/// - Before MSL comes each that is the only one to declare a name which it lacks.
/// - After it comes each that is the only one to define a function which its kernels lack, unless
///   that source would not mean there what it does by itself.
std::unique_ptr<ParsedFile> parseWithDefinitions(llvm::StringRef path, llvm::StringRef text,
                                                 TextParser parse);

} // namespace kerf

#endif // KERF_LIB_FRONTEND_LINKING_H
