#include "MetalInput.h"
#include "kerf/Dialect/Diagnostics.h"
#include "kerf/Dialect/Program.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace kerf;
using msl::Breach;

/// Each round reaches the pointers that those of the last one are given to.
static constexpr unsigned maxRounds = 8;
/// How many repairs are tried out one by one, if all together give a file that does not parse.
static constexpr unsigned maxTrials = 32;

static StringRef contentsOf(ParsedFile &file, StringRef path) {
  clang::SourceManager &sources = file.context().getSourceManager();
  clang::OptionalFileEntryRef entry = sources.getFileManager().getOptionalFileRef(path);
  return entry ? sources.getBufferDataOrNone(sources.translateFile(*entry)).value_or("") : "";
}

static std::vector<Breach> breachesIn(ParsedFile &file, const Options &options) {
  return msl::findBreaches(file, {options.metal, options.metalIsStated});
}

bool MetalInput::wantsRepair(const Breach &breach, ParsedFile &file) const {
  // Which lines an `allow` covers is not known until the file is imported.
  bool mayBeAllowed = llvm::is_contained(options.disabled, "not-metal") ||
                      contentsOf(file, breach.place.file).contains("not-metal");
  return !breach.repair.empty() && options.input == Options::Input::MSL &&
         (breach.isFatal || !mayBeAllowed);
}

/// A repair, by its file and its first offset there.
static std::pair<std::string, unsigned> placeOfRepair(const Breach &breach) {
  return {breach.place.file, breach.repair.front().offset};
}

MetalInput::Outcome
MetalInput::repair(ParsedFile &file, const Texts &texts, Parser parse,
                   std::vector<std::pair<std::string, unsigned>> omitted) const {
  Outcome outcome{nullptr, texts, {}, {}, remaining};
  for (unsigned round = 0; round < maxRounds; ++round) {
    ParsedFile &current = outcome.file ? *outcome.file : file;
    std::map<std::string, std::map<unsigned, std::string, std::greater<>>> insertions;
    for (const Breach &breach : outcome.remaining) {
      if (!wantsRepair(breach, current) || llvm::is_contained(omitted, placeOfRepair(breach)))
        continue;
      outcome.repaired.push_back(breach);
      for (const msl::Insertion &insertion : breach.repair)
        insertions[breach.place.file].emplace(insertion.offset, insertion.text);
    }
    if (insertions.empty())
      break;
    for (const auto &[path, lastFirst] : insertions) {
      // The parser is also given the instantiations that the options ask for.
      std::string &text =
          outcome.texts.try_emplace(path, contentsOf(current, path).str()).first->second;
      for (const auto &[offset, words] : lastFirst) {
        StringRef before = StringRef(text).take_front(offset);
        InsertedText added{path, static_cast<unsigned>(before.count('\n') + 1),
                           static_cast<unsigned>(offset - before.rfind('\n')),
                           static_cast<unsigned>(words.size())};
        auto makeWay = [&](auto &place) {
          if (place.file == added.file && place.line == added.line && place.column >= added.column)
            place.column += added.length;
        };
        llvm::for_each(outcome.insertions, makeWay);
        for (Breach &breach : outcome.repaired)
          makeWay(breach.place);
        outcome.insertions.push_back(added);
        text.insert(offset, words);
        for (auto &[name, later] : omitted)
          later += name == path && later > offset ? words.size() : 0;
      }
    }
    outcome.file = parse(outcome.texts);
    outcome.remaining = breachesIn(*outcome.file, options);
  }
  return outcome;
}

std::vector<InsertedText> MetalInput::read(std::unique_ptr<ParsedFile> &file, Texts &texts,
                                           Parser parse) {
  remaining = breachesIn(*file, options);
  auto errorsOf = [&](const Outcome &each) {
    return (each.file ? each.file : file)->errors().size();
  };
  std::vector<std::pair<std::string, unsigned>> omitted;
  Outcome best = repair(*file, texts, parse, omitted);
  // Leaves out each tentative repair without which there are fewer errors.
  unsigned trials = 0;
  for (const Breach &breach : remaining) {
    if (errorsOf(best) == 0 || !breach.isTentative || !wantsRepair(breach, *file) ||
        ++trials > maxTrials)
      continue;
    omitted.push_back(placeOfRepair(breach));
    if (Outcome other = repair(*file, texts, parse, omitted); errorsOf(other) < errorsOf(best))
      best = std::move(other);
    else
      omitted.pop_back();
  }
  // The errors that repairs bring out say what is really wrong, but CUDA may do without either.
  bool isNeeded = options.output != Language::CUDA && file->errors().empty() &&
                  llvm::any_of(best.repaired, std::mem_fn(&Breach::isFatal));
  if (!best.file || (errorsOf(best) > 0 && !isNeeded))
    return {};
  file = std::move(best.file);
  texts = std::move(best.texts);
  repaired = std::move(best.repaired);
  remaining = std::move(best.remaining);
  return std::move(best.insertions);
}

/// The kernels that use the function in which `place` is.
static SmallVector<FuncOp> kernelsAround(ModuleOp module, const ParseDiagnostic &place) {
  mlir::SymbolTable symbols(module);
  auto isThere = [&](Operation *op) {
    auto own = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
    return own && own.getLine() == place.line && own.getFilename() == place.file
               ? mlir::WalkResult::interrupt()
               : mlir::WalkResult::advance();
  };
  return llvm::filter_to_vector(kernelsOf(module), [&](FuncOp kernel) {
    return llvm::any_of(reachableFrom(kernel, symbols),
                        [&](FuncOp function) { return function.walk(isThere).wasInterrupted(); });
  });
}

bool MetalInput::report(const ParsedFile &file, const SourceMap &sources, ModuleOp module) const {
  Reporter reporter(module);
  auto at = [&](const ParseDiagnostic &place) {
    return mlir::FileLineColLoc::get(module.getContext(), place.file, place.line, place.column);
  };
  bool isCheck = options.mode == Options::Mode::Check;
  for (const Breach &breach : repaired) {
    std::string message =
        breach.place.message + (isCheck ? "; make it " : "; it is now ") + breach.remedy;
    if (isCheck)
      reporter.report(at(breach.place), breach.isFatal ? Diag::InvalidInput : Diag::NotMetal,
                      message);
    else
      reporter.report(at(breach.place), Diag::NotMetal, message, {}, Severity::Remark);
    if (breach.isFatal)
      for (FuncOp kernel : kernelsAround(module, breach.place))
        kernel.raiseVerdict(Verdict::Repaired);
  }
  auto isAllowed = [&](const Breach &breach) {
    return llvm::any_of(sources.allowances, [&](const Allowance &allowance) {
      return allowance.name == "not-metal" && allowance.covers(at(breach.place));
    });
  };
  // Those that are fatal are errors of kerf-check-target. SPIRV-Cross's text is not the user's.
  for (const Breach &breach : remaining)
    if (!breach.isFatal && !isAllowed(breach) && options.input == Options::Input::MSL)
      reporter.report(at(breach.place), Diag::NotMetal, breach.place.message);
  if (isTranslation(module))
    for (const ParseDiagnostic &kernel : file.hiddenLaunches())
      reporter.refuse(at(kernel), Diag::Untranslatable,
                      "a kernel that kerf cannot read cannot be translated");
  return !reporter.failed() || isCheck || options.keepGoing;
}

std::optional<ParseDiagnostic> MetalInput::findNewBreach(ParsedFile &output) const {
  // A copy of a function has its breaches under another name.
  auto kindOf = [](const Breach &breach) {
    std::string kind;
    for (auto [index, part] :
         llvm::enumerate(llvm::to_vector(llvm::split(breach.place.message, '\''))))
      kind += index % 2 ? "" : part;
    return kind;
  };
  std::set<std::string> inherited;
  for (const Breach &breach : remaining)
    inherited.insert(kindOf(breach));
  for (const Breach &breach : msl::findBreaches(output, {options.metal}))
    if (!inherited.contains(kindOf(breach)))
      return breach.place;
  return std::nullopt;
}
