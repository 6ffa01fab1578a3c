// Prints a module as MSL or CUDA: whole, or as edits to the text that it was imported from.

#ifndef KERF_EMIT_EMIT_H
#define KERF_EMIT_EMIT_H

#include "kerf/Dialect/Ops.h"
#include "kerf/Dialect/SourceMap.h"
#include <set>

namespace kerf {

struct Translation {
  std::string text;
  /// The identifier that each declaration and variable has in it.
  llvm::DenseMap<Operation *, std::string> names;
};

/// The whole of a legalised module in its target language. Failures are reported as diagnostics.
llvm::FailureOr<Translation> printModule(ModuleOp module, bool lineDirectives);

struct Edit {
  Span span;
  std::string text;
  friend bool operator==(const Edit &, const Edit &) = default;
};

struct Splice {
  std::vector<Edit> edits;
  /// Macro uses that hide text which must change. If there are any, `edits` is incomplete: expand
  /// them, and start again.
  std::set<Span> macroUses;
};

/// The edits that turn the text of `original`, a copy of the module as it was imported, into that
/// of `module`. Failures are reported as diagnostics.
llvm::FailureOr<Splice> splice(ModuleOp original, ModuleOp module, const SourceMap &sources);

/// The text of `span` after those of `edits` that lie in it. An edit within another is dropped.
std::string applyEdits(const SourceMap &sources, Span span, ArrayRef<Edit> edits);

} // namespace kerf

#endif // KERF_EMIT_EMIT_H
