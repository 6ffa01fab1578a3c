#include "kerf/Dialect/Types.h"
#include "kerf/Upstream/Upstream.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/AsmState.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"

using namespace kerf;

void kerf::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<KerfDialect>();
  mlir::registerAllDialects(registry);
}

static bool isForeign(mlir::Operation &op) {
  return !isa_and_nonnull<KerfDialect>(op.getDialect());
}

bool kerf::isUpstream(mlir::ModuleOp module) { return llvm::any_of(*module.getBody(), isForeign); }

/// `location`, with the name that stands at `definition` unless that is only a number.
static mlir::Location named(mlir::Location location, llvm::SMRange definition) {
  StringRef name(definition.Start.getPointer(),
                 definition.End.getPointer() - definition.Start.getPointer());
  if (!name.consume_front("%") || name.empty() || llvm::isDigit(name[0]))
    return location;
  return mlir::NameLoc::get(mlir::StringAttr::get(location.getContext(), name), location);
}

static void keepNames(const mlir::AsmParserState &state) {
  for (const auto &definition : state.getOpDefs())
    if (isForeign(*definition.op) && !definition.resultGroups.empty())
      definition.op->setLoc(
          named(definition.op->getLoc(), definition.resultGroups.front().definition.loc));
  for (const auto &definition : state.getBlockDefs())
    for (auto [argument, text] : llvm::zip(definition.block->getArguments(), definition.arguments))
      argument.setLoc(named(argument.getLoc(), text.loc));
}

mlir::OwningOpRef<mlir::ModuleOp> kerf::parseMLIR(StringRef text, StringRef path,
                                                  mlir::MLIRContext &context) {
  mlir::DialectRegistry registry;
  registerDialects(registry);
  context.appendDialectRegistry(registry);

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text, path), llvm::SMLoc());
  mlir::Block block;
  mlir::AsmParserState state;
  if (failed(mlir::parseAsmSourceFile(sources, &block, mlir::ParserConfig(&context), &state)))
    return nullptr;
  keepNames(state);
  return mlir::detail::constructContainerOpForParserIfNecessary<mlir::ModuleOp>(
      &block, &context, mlir::FileLineColLoc::get(&context, path, 0, 0));
}
