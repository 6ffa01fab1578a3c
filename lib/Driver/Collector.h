// Gathers the diagnostics of Clang and of the passes into the form that `compile` returns.

#ifndef KERF_LIB_DRIVER_COLLECTOR_H
#define KERF_LIB_DRIVER_COLLECTOR_H

#include "kerf/Dialect/SourceMap.h"
#include "kerf/Driver/Compile.h"
#include "kerf/Frontend/Frontend.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/MemoryBuffer.h"

namespace kerf {

/// Text that a repair has put into a line, by its place in the repaired text.
struct InsertedText {
  std::string file;
  unsigned line, column, length;
};

class Collector {
public:
  /// `texts` holds the files that are not, or not as such, on disk. It is read when they are
  /// quoted.
  Collector(mlir::MLIRContext *context, std::string mainPath,
            const std::map<std::string, std::string> &texts);

  void addParseErrors(llvm::ArrayRef<ParseDiagnostic> errors);
  /// Gives the text to quote for `file`.
  void addText(const std::string &file, llvm::StringRef text);
  /// Says that `file` is about to be replaced by a text whose lines stand for these of its own.
  /// Diagnostics go on naming and quoting the user's lines.
  void followEdit(const std::string &file, std::vector<unsigned> origins);
  size_t errorCount() const;
  /// Where `span`, of the text that is being compiled, stands.
  TextRange rangeOf(Span span) const;

  std::vector<Diagnostic> diagnostics;
  /// That of the module which the diagnostics are about.
  const SourceMap *sources = nullptr;
  /// Diagnostics quote their lines and count their columns without these.
  std::vector<InsertedText> insertions;

private:
  Diagnostic convert(mlir::Diagnostic &given);
  const std::vector<std::string> &linesOf(const std::string &file);
  unsigned userColumn(const std::string &file, unsigned line, unsigned column) const;
  void quoteSource(Diagnostic &diagnostic);

  std::string mainPath;
  const std::map<std::string, std::string> &texts;
  std::map<std::string, std::vector<std::string>> lines;
  std::map<std::string, std::vector<unsigned>> userLines;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace kerf

#endif // KERF_LIB_DRIVER_COLLECTOR_H
