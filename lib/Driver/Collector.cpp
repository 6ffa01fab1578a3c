#include "Collector.h"
#include "kerf/Dialect/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace kerf;
using Level = Diagnostic::Level;

Collector::Collector(mlir::MLIRContext *context, std::string mainPath,
                     const std::map<std::string, std::string> &texts)
    : mainPath(std::move(mainPath)), texts(texts),
      handler(context, [this](mlir::Diagnostic &given) { diagnostics.push_back(convert(given)); }) {
}

void Collector::addText(const std::string &file, StringRef text) {
  std::vector<std::string> &list = lines[file];
  for (StringRef line : llvm::split(text, '\n'))
    list.push_back(line.rtrim('\r').str());
}

const std::vector<std::string> &Collector::linesOf(const std::string &file) {
  if (!lines.contains(file)) {
    if (auto known = texts.find(file); known != texts.end())
      addText(file, known->second);
    else if (auto buffer = llvm::MemoryBuffer::getFile(file))
      addText(file, (*buffer)->getBuffer());
  }
  return lines[file];
}

void Collector::followEdit(const std::string &file, std::vector<unsigned> origins) {
  linesOf(file);
  std::vector<unsigned> &known = userLines[file];
  if (!known.empty())
    for (unsigned &line : origins)
      line = known[line - 1];
  known = std::move(origins);
}

unsigned Collector::userColumn(const std::string &file, unsigned line, unsigned column) const {
  unsigned added = 0;
  for (const InsertedText &each : insertions)
    if (each.line == line && each.column < column && each.file == file)
      added += std::min(each.length, column - each.column);
  return column - added;
}

void Collector::quoteSource(Diagnostic &diagnostic) {
  if (diagnostic.line == 0)
    return;
  if (auto edited = userLines.find(diagnostic.file);
      edited != userLines.end() && diagnostic.line <= edited->second.size())
    diagnostic.line = edited->second[diagnostic.line - 1];
  const std::vector<std::string> &list = linesOf(diagnostic.file);
  auto mapped = [&](unsigned line, unsigned column) {
    return userColumn(diagnostic.file, line, column);
  };
  if (diagnostic.line <= list.size())
    for (auto [index, character] : llvm::enumerate(list[diagnostic.line - 1]))
      if (mapped(diagnostic.line, index + 1) != mapped(diagnostic.line, index + 2))
        diagnostic.source += character;
  diagnostic.column = mapped(diagnostic.line, diagnostic.column);
  TextRange &range = diagnostic.range;
  range.column = mapped(range.line, range.column);
  range.endColumn = mapped(range.endLine, range.endColumn);
}

TextRange Collector::rangeOf(Span span) const {
  auto at = [&](unsigned offset) -> std::pair<unsigned, unsigned> {
    StringRef before = sources->files[span.file].text.take_front(offset);
    return {before.count('\n') + 1, offset - (before.rfind('\n') + 1) + 1};
  };
  auto [line, column] = at(span.begin);
  auto [endLine, endColumn] = at(span.end);
  return {line, column, endLine, endColumn};
}

Diagnostic Collector::convert(mlir::Diagnostic &given) {
  Diagnostic diagnostic;
  switch (given.getSeverity()) {
  case mlir::DiagnosticSeverity::Note:
    diagnostic.level = Level::Note;
    break;
  case mlir::DiagnosticSeverity::Remark:
    diagnostic.level = Level::Remark;
    break;
  case mlir::DiagnosticSeverity::Warning:
    diagnostic.level = Level::Warning;
    break;
  case mlir::DiagnosticSeverity::Error:
    break;
  }
  diagnostic.message = textOf(given);
  if (diagnostic.level != Level::Note) {
    // Anything without a name comes from MLIR's parser or verifier.
    const DiagInfo *info = infoOf(given);
    diagnostic.name = info ? info->name : "invalid-input";
    for (mlir::Diagnostic &note : given.getNotes())
      diagnostic.notes.push_back(convert(note));
  }
  diagnostic.file = mainPath;
  if (auto place = given.getLocation()->findInstanceOf<mlir::FileLineColLoc>()) {
    diagnostic.file = place.getFilename().str();
    diagnostic.line = place.getLine();
    diagnostic.column = place.getColumn();
  }
  if (const Origin *origin = originOf(given.getLocation());
      sources && origin && origin->text && origin->signatures.empty() &&
      sources->files[origin->text.file].path == diagnostic.file &&
      !userLines.contains(diagnostic.file)) {
    TextRange range = rangeOf(origin->text);
    std::pair caret(diagnostic.line, diagnostic.column);
    if (std::pair(range.line, range.column) <= caret &&
        caret < std::pair(range.endLine, range.endColumn))
      diagnostic.range = range;
  }
  quoteSource(diagnostic);
  return diagnostic;
}

void Collector::addParseErrors(ArrayRef<ParseDiagnostic> errors) {
  for (const ParseDiagnostic &error : errors) {
    bool isNote = error.isNote && !diagnostics.empty();
    Diagnostic diagnostic{isNote ? Level::Note : Level::Error,
                          isNote          ? ""
                          : error.isLimit ? "input-limit"
                                          : "invalid-input",
                          error.message,
                          error.file.empty() ? mainPath : error.file,
                          error.line,
                          error.column};
    quoteSource(diagnostic);
    (isNote ? diagnostics.back().notes : diagnostics).push_back(std::move(diagnostic));
  }
}

size_t Collector::errorCount() const {
  return llvm::count_if(
      diagnostics, [](const Diagnostic &diagnostic) { return diagnostic.level == Level::Error; });
}
