// Parses a file against ever more headers, until more would not help.

#include "kerf/Frontend/Frontend.h"
#include "Linking.h"
#include "Unit.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kerf;
using llvm::StringRef;
using enum CudaHeaders;

namespace {

class Search {
public:
  Search(StringRef path, StringRef text, const ParseOptions &options,
         llvm::ArrayRef<Preamble> preambles)
      : path(path), text(text), options(options), adjustments{.preambles = preambles},
        best(attempt()) {}

  std::unique_ptr<ParsedFile> finish();

private:
  Attempt attempt();
  void tryLevel(CudaHeaders level);
  void tryToolkit();

  /// An extension includes much that it does not use, and that is read only if something is amiss.
  bool needsUnread(const Attempt &parse) const {
    return !parse.unread.empty() && (!adjustments.headers.hasTorch || parse.errors ||
                                     !parse.file->hiddenLaunches().empty() || parse.testsVersion);
  }
  /// The gravest first.
  std::array<size_t, 3> faultsOf(const Attempt &parse) const {
    return {needsUnread(parse), parse.errors, parse.file->hiddenLaunches().size()};
  }
  bool isSettled() const { return best.isFinal || faultsOf(best) == std::array<size_t, 3>{}; }

  StringRef path, text;
  const ParseOptions &options;
  Adjustments adjustments;
  Attempt best;
};

} // namespace

Attempt Search::attempt() {
  // Adjustments only grow, and only so far, so this ends.
  for (;;) {
    Attempt parse = attemptParse(path, text, options, adjustments);
    Adjustments former = std::exchange(adjustments, parse.suggested);
    if (former.headers.hasTorch == adjustments.headers.hasTorch &&
        former.headers.hasTextureReferences == adjustments.headers.hasTextureReferences &&
        former.headers.hasSimd == adjustments.headers.hasSimd &&
        former.hasSharedObjects == adjustments.hasSharedObjects &&
        former.nestedSwizzles == adjustments.nestedSwizzles &&
        former.unmodelled == adjustments.unmodelled &&
        former.wrappers.size() == adjustments.wrappers.size())
      return parse;
  }
}

/// If more headers were only a guess and did not help, the outcome should not depend on them.
void Search::tryLevel(CudaHeaders level) {
  adjustments.headers.level = level;
  if (Attempt next = attempt(); faultsOf(next) < faultsOf(best))
    best = std::move(next);
}

void Search::tryToolkit() {
  HeaderChoice &headers = adjustments.headers;
  for (CudaHeaders level : {ToolkitWithOwnGroups, Toolkit}) {
    // PyTorch's builds hide the operators of `__half`, and some extensions undo that.
    for (bool hides : {true, false}) {
      headers.hidesHalfOperators = hides;
      if (!isSettled() && (hides ? headers.hasTorch : !headers.hasTorch || best.errors))
        tryLevel(level);
    }
    const clang::IdentifierTable &names = best.file->preprocessor().getIdentifierTable();
    if (names.find("cooperative_groups") == names.end())
      return;
  }
}

std::unique_ptr<ParsedFile> Search::finish() {
  HeaderChoice &headers = adjustments.headers;
  if (best.isFinal || options.target.isMSL())
    return std::move(best.file);
  bool hasHost = !headers.hostFolders.empty();
  bool hasToolkit = hasHost && !findCudaToolkit(options).empty();
  // CUB, Thrust and libcu++ need all of the toolkit's own headers.
  bool needsToolkit = llvm::any_of(best.unread, [](StringRef header) {
    return llvm::is_contained({"cub", "thrust", "cuda"}, header.split('/').first);
  });
  if (headers.level == Prelude && !needsToolkit) {
    headers.level = hasHost ? PreludeAndHost : StandIns;
    best = attempt();
  } else if (hasHost && !needsToolkit && !isSettled()) {
    tryLevel(PreludeAndHost);
  }
  if (hasToolkit && !isSettled() && (needsUnread(best) || !best.lacksHeader))
    tryToolkit();
  return std::move(best.file);
}

std::unique_ptr<ParsedFile> kerf::parse(StringRef path, StringRef text,
                                        const ParseOptions &options) {
  std::string source = text.str();
  for (const std::string &kernel : options.instantiate)
    source += llvm::formatv("\n\ntemplate {0} decltype({1}) {1};",
                            options.target.isCUDA() ? "__global__" : "kernel", kernel);
  auto parseText = [&](StringRef name, StringRef whole, llvm::ArrayRef<Preamble> preambles) {
    return Search(name, whole, options, preambles).finish();
  };
  return options.emulated || options.executable ? parseWithDefinitions(path, source, parseText)
                                                : parseText(path, source, {});
}
