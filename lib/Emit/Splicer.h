// Finds the smallest edits to a source text by comparing its module before and after the passes.
// An op keeps its text as long as it is the op that was imported from there, with the same
// attributes. Passes mark nothing, so none can forget to.

#ifndef KERF_LIB_EMIT_SPLICER_H
#define KERF_LIB_EMIT_SPLICER_H

#include "Printer.h"
#include "kerf/Emit/Emit.h"

namespace kerf {

using Edits = std::vector<Edit>;

class Splicer final : public Quoter {
public:
  Splicer(ModuleOp original, ModuleOp module, const SourceMap &sources,
          const SpliceOptions &options);
  llvm::FailureOr<Splice> run();

  std::optional<Code> quoteExpression(Operation *op) override;
  std::optional<std::string> quoteStatement(ArrayRef<Operation *> &statements) override;
  std::pair<std::string, std::string> surroundings(Operation *statement) override;
  std::string calleeText(CallOp call) override;

private:
  // SpliceHelpers.cpp.
  /// Adds the helpers that `edits` call, of which the first needs them from `at` on. `twin` is
  /// where the first twin outside any namespace is added, if one is.
  void addHelpers(Span at, Span twin, Edits &edits);

  // SpliceTrees.cpp. Each `diff` appends the edits that turn the text of `old` into that of `now`,
  // or returns false, having appended none, if that text cannot be kept.
  bool diffOp(Operation *old, Operation *now, Precedence least, Edits &edits);
  bool diffValue(Value old, Value now, Precedence least, Edits &edits);
  bool diffRegion(Operation *old, Operation *now, unsigned index, Edits &edits);
  bool diffCallee(CallOp old, CallOp now, Edits &edits);
  /// Whether `now` calls a copy of a specialisation, which is no template.
  bool callsCopyOfSpecialization(CallOp old, CallOp now);
  /// The imported op that has the same origin as `op`, or null.
  Operation *importedAs(Operation *op) const;
  /// Asks for the macro that hides `old` to be expanded, and returns whether there is one.
  bool needsExpansion(Operation *old);
  std::string quote(Span span, Edits edits);
  /// The `#line` for `place` and a line end, if the options ask for those.
  std::string lineAbove(Span place) const;
  /// Adds those of `nestedEdits` in `span` that none of the edits has quoted already.
  void addNestedEdits(Span span, Edits &edits) const;

  // SpliceBlocks.cpp
  bool diffBlock(Block &old, Block &now, BodyText body, Edits &edits);
  bool diffInPlace(ArrayRef<Operation *> old, ArrayRef<Operation *> now, Edits &edits);
  bool diffLists(ArrayRef<Operation *> old, ArrayRef<Operation *> now, BodyText body, Edits &edits);
  bool replaceRun(ArrayRef<Operation *> old, ArrayRef<Operation *> now, Operation *before,
                  Span open, StringRef margin, Edits &edits);
  /// From the end of what precedes an imported statement in its block, through its own comment.
  /// Blanks after a statement are neither's.
  Span territory(Operation *old) const;
  bool isMoved(Operation *old) const;

  // SpliceDeclarations.cpp
  struct Text;
  void diffFunction(FuncOp old, FuncOp now, Text &text);
  void diffParams(FuncOp old, FuncOp now, const Signature &signature, Edits &edits);
  void copyFunction(FuncOp old, FuncOp now, const Edits &changes, Edits &edits);
  void renameKernel(FuncOp old, FuncOp now, Text &text);
  /// The launcher that follows this declaration of `now`, if it has one.
  std::string launcherAfter(FuncOp now, const Signature &signature);
  void checkSkippedText(FuncOp old, FuncOp now, const Edits &edits);
  void redirectLaunches(Edits &edits);
  /// It `isDivided` if the launches of its text do not all have one launcher.
  void redirectLaunch(LaunchOp launch, bool isDivided, Edits &edits);

  ModuleOp original;
  const SourceMap &sources;
  const SpliceOptions &options;
  mlir::SymbolTable originalSymbols;
  Printer printer;
  llvm::DenseMap<const Origin *, Operation *> imported;
  /// The first statement of each origin in the declaration that is being compared.
  llvm::DenseMap<const Origin *, Operation *> presentStatements;
  /// The edits within lambdas and local classes, which also apply wherever their text is quoted.
  Edits nestedEdits;
  std::set<Span> macroUses;
  /// Whether the function that is being compared is to be laid out anew.
  bool isAfresh = false;
  bool hasOverlap = false;
};

/// The white space at the start of the line that `span` begins on.
StringRef marginOf(const SourceMap &sources, Span span);
/// The origin of `op`; one without any text if it has none.
inline const Origin &originOrEmpty(Operation *op) {
  static const Origin none;
  Origin *origin = originOf(op->getLoc());
  return origin ? *origin : none;
}

} // namespace kerf

#endif // KERF_LIB_EMIT_SPLICER_H
