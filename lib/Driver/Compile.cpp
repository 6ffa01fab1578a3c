// One compilation: parse, import, run the passes, and print or splice.

#include "kerf/Driver/Compile.h"
#include "Allowances.h"
#include "Collector.h"
#include "Configuration.h"
#include "EditedFiles.h"
#include "HeaderFunctions.h"
#include "MetalInput.h"
#include "OutputCheck.h"
#include "SkippedText.h"
#include "kerf/Dialect/Diagnostics.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Emit/Compare.h"
#include "kerf/Emit/Emit.h"
#include "kerf/Host/Host.h"
#include "kerf/Import/Import.h"
#include "kerf/Spirv/Spirv.h"
#include "kerf/Transforms/Verdicts.h"
#include "kerf/Upstream/Upstream.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"

using namespace kerf;
using Level = Diagnostic::Level;
using Mode = Options::Mode;
using Texts = std::map<std::string, std::string>;
using Names = llvm::DenseMap<Operation *, std::string>;

/// Clang and the passes recurse over expressions. The memory is touched only if it is needed.
static constexpr unsigned stackBytes = 1U << 30;
/// Each round expands one more level of the macros that hide a repair.
static constexpr unsigned maxRounds = 16;

bool Result::hasErrors() const {
  return llvm::any_of(diagnostics, [](const Diagnostic &d) { return d.level == Level::Error; });
}

namespace {

class Compilation {
public:
  Compilation(std::string path, std::string text, const Options &options)
      : path(std::move(path)), options(options), texts(options.overlays),
        collector(&context, this->path, texts) {
    texts[this->path] = std::move(text);
    context.printOpOnDiagnostic(false);
    context.loadDialect<KerfDialect>();
  }

  Result run();

private:
  /// A text and what was made of it.
  struct Unit {
    std::unique_ptr<ParsedFile> file;
    SourceMap sources;
    mlir::OwningOpRef<ModuleOp> module;
  };

  Language sourceLanguage() const {
    return options.input == Options::Input::CUDA ? Language::CUDA : Language::MSL;
  }
  std::unique_ptr<ParsedFile> parse(const Texts &files, Language language,
                                    ArrayRef<std::string> instances = {}) const;
  bool readShader();
  bool import(Unit &unit);
  void survey(Unit &unit);
  bool importMLIR(Unit &unit);
  bool transform(ModuleOp module);
  KernelReport reportOn(FuncOp kernel) const;
  void reportFailure(ModuleOp module);
  void dropBlamedKernels(ModuleOp module);
  void dropFailingKernels(ModuleOp module);
  bool translate(Unit &unit);
  bool rewrite(Unit &unit);
  bool expandMacros(Unit &unit, const std::set<Span> &uses);
  llvm::FailureOr<EditedFiles> editFiles(Unit &unit, ArrayRef<Edit> edits);
  bool writeSplice(Unit &unit, ModuleOp original, ArrayRef<Edit> edits);
  std::optional<OutputFault> check(ModuleOp module, Texts output, const Names &names);
  void refuseOutput(Location location, const OutputFault &fault, const Texts &output);
  bool describeForHost(ModuleOp module, Names names);
  void refuse(Location location, Diag diag, const Twine &why, ArrayRef<Note> notes = {});

  std::string path;
  const Options &options;
  /// The main file, and the included ones that differ from what is on disk.
  Texts texts;
  /// The main file before any macro was expanded.
  std::string input;
  /// Whether a splice gets them.
  bool lineDirectives = false;
  mlir::MLIRContext context;
  Collector collector;
  DiagnosticLog log{&context};
  Result result;
  MetalInput metal{options};
  std::optional<spirv::Shader> shader;
  bool reported = false;
  /// The symbols of the kernels that would not be clean without their `allow` comments.
  std::set<std::string> excused;
};

} // namespace

void Compilation::refuse(Location location, Diag diag, const Twine &why, ArrayRef<Note> notes) {
  mlir::OwningOpRef<ModuleOp> empty = ModuleOp::create(mlir::UnknownLoc::get(&context));
  Reporter(*empty).refuse(location, diag, why, notes);
}

std::unique_ptr<ParsedFile> Compilation::parse(const Texts &files, Language language,
                                               ArrayRef<std::string> instances) const {
  ParseOptions parsing{{language, options.metal, options.sm}};
  if (language == sourceLanguage()) {
    parsing.arguments = options.arguments;
    parsing.instantiate = options.instantiate;
    parsing.emulated = options.output.value_or(language) != language;
  }
  llvm::append_range(parsing.instantiate, instances);
  parsing.cudaPath = options.cudaPath;
  parsing.overlays = files;
  parsing.overlays.erase(path);
  return kerf::parse(path, files.at(path), parsing);
}

/// Says what the parse could not read. False if the user's options make that an error.
static bool reportOmissions(const ParsedFile &file, ModuleOp module) {
  Reporter reporter(module);
  for (auto [diag, places] : {std::pair(Diag::MissingHeader, file.missingHeaders()),
                              std::pair(Diag::NotAnalysed, file.hiddenLaunches())})
    for (const ParseDiagnostic &place : places)
      reporter.report(
          mlir::FileLineColLoc::get(module.getContext(), place.file, place.line, place.column),
          diag, place.message);
  return !reporter.failed();
}

bool Compilation::import(Unit &unit) {
  bool isFirst = !unit.file;
  if (isFirst)
    unit.file = parse(texts, sourceLanguage());
  bool holdsToMetal = isFirst && sourceLanguage() == Language::MSL;
  if (holdsToMetal)
    collector.insertions = metal.read(
        unit.file, texts, [&](const Texts &files) { return parse(files, Language::MSL); });
  collector.addParseErrors(unit.file->errors());
  for (const ParseDiagnostic &error : unit.file->errors())
    if (!error.undecoded.empty())
      result.dependencies.push_back(error.undecoded);
  if (!unit.file->errors().empty())
    return false;
  unit.module = ModuleOp::create(mlir::FileLineColLoc::get(&context, path, 0, 0));
  configureModule(*unit.module, sourceLanguage(), options);
  // The kernels of a SPIR-V module were chosen when it was read.
  ArrayRef<std::string> kernels = shader ? ArrayRef<std::string>() : ArrayRef(options.kernels);
  collector.sources = &unit.sources;
  bool mayOmit = !isFirst || reportOmissions(*unit.file, *unit.module);
  if (failed(importKernels(*unit.file, kernels, *unit.module, unit.sources)) || !mayOmit)
    return false;
  if (holdsToMetal && !metal.report(*unit.file, unit.sources, *unit.module))
    return false;
  // The parser was also given the instantiations that the options ask for.
  StringRef &main = unit.sources.files.front().text;
  main = main.take_front(texts[path].size());
  keepFunctions(*unit.module, options.keptFunctions);
  result.headerFunctions = headerFunctionsOf(*unit.module, {});
  if (shader)
    spirv::attachFacts(*unit.module, *shader, path);
  else if (isFirst)
    survey(unit);
  return true;
}

/// Notes what only the text as the user wrote it can tell.
void Compilation::survey(Unit &unit) {
  for (FuncOp function : unit.module->getOps<FuncOp>()) {
    const Origin *origin = originOf(function.getLoc());
    if (!origin || origin->signatures.empty() || !origin->signatures.front().whole)
      continue;
    Span whole = origin->signatures.front().whole;
    TextRange lines = collector.rangeOf(whole);
    result.functions.push_back({function.getSourceName().str(), unit.sources.files[whole.file].path,
                                lines.line, lines.endLine, function.getKernel()});
  }
  if (options.deterministic && !options.smIsStated && !isTranslation(*unit.module))
    reportOtherArchitectures(*unit.module, unit.sources);
  if (!options.emitMLIR)
    excused = auditAllowances(*unit.module, unit.sources, options);
}

/// Replaces a SPIR-V module with its MSL.
bool Compilation::readShader() {
  auto read = spirv::translate(std::exchange(texts[path], ""), options.kernels, options.metal);
  if (!read) {
    refuse(mlir::UnknownLoc::get(&context), Diag::InvalidInput, toString(read.takeError()));
    return false;
  }
  shader = std::move(*read);
  texts[path] = shader->msl;
  for (const auto &[file, text] : shader->sources)
    collector.addText(file, text);
  return true;
}

bool Compilation::importMLIR(Unit &unit) {
  unit.module = parseMLIR(texts[path], path, context);
  if (!unit.module)
    return false;
  configureModule(*unit.module, kerf::sourceLanguage(*unit.module), options);
  return !isUpstream(*unit.module) || succeeded(importUpstream(*unit.module, options));
}

KernelReport Compilation::reportOn(FuncOp kernel) const {
  auto place = kernel.getLoc()->findInstanceOf<mlir::FileLineColLoc>();
  Verdict verdict = kernel.getVerdict().value_or(Verdict::Clean);
  bool isAllowed = verdict == Verdict::Clean && excused.contains(kernel.getSymName().str());
  return {authorsName(kernel).str(), place ? place.getFilename().str() : path,
          place ? place.getLine() : 0, isAllowed ? "allowed" : stringifyVerdict(verdict).str()};
}

/// Adds to the verdicts the errors that came before the passes, or after them.
void Compilation::reportFailure(ModuleOp module) {
  log.blame(module);
  if (!reported && !options.emitMLIR) {
    dropBlamedKernels(module);
    transform(module);
  }
  for (FuncOp kernel : kernelsOf(module)) {
    if (kernel.getVerdict() != Verdict::Error)
      continue;
    KernelReport latest = reportOn(kernel);
    for (KernelReport &report : result.kernels)
      if (report.line == latest.line && report.name == latest.name)
        report.verdict = latest.verdict;
  }
}

bool Compilation::transform(ModuleOp module) {
  if (!options.helperHeader.empty()) {
    marks::helperHeader.set(module,
                            mlir::StringAttr::get(&context, helperHeaderSpelling(path, options)));
    result.helperHeader = helperHeader(targetOf(module).language);
  }
  size_t errors = collector.errorCount();
  bool sound = succeeded(runPipeline(module, options));
  if (!std::exchange(reported, true))
    for (FuncOp kernel : kernelsOf(module))
      if (!kernel->hasAttr(marks::twinOf))
        result.kernels.push_back(reportOn(kernel));
  if (options.mode == Mode::Check)
    for (Diagnostic &diagnostic : collector.diagnostics)
      if (diagnostic.level == Level::Remark &&
          (diagnostic.name == "lost-update" || diagnostic.name == "pointer-table"))
        diagnostic.level =
            llvm::is_contained(options.demoted, diagnostic.name) ? Level::Warning : Level::Error;
  return sound && collector.errorCount() == errors;
}

/// `output` has the main file and the headers that changed.
std::optional<OutputFault> Compilation::check(ModuleOp module, Texts output, const Names &names) {
  if (!options.verify)
    return std::nullopt;
  output.insert(options.overlays.begin(), options.overlays.end());
  if (mlir::StringAttr header = marks::helperHeader.of(module)) {
    llvm::SmallString<128> place = llvm::sys::path::parent_path(path);
    llvm::sys::path::append(place, header.getValue());
    output[place.str().str()] = result.helperHeader;
  }
  auto parseOutput = [&](ArrayRef<std::string> instances) {
    return parse(output, targetOf(module).language, instances);
  };
  return checkOutput(module, parseOutput, names, metal);
}

void Compilation::refuseOutput(Location location, const OutputFault &fault, const Texts &output) {
  const ParseDiagnostic &place = fault.places.front();
  auto text = output.find(place.file);
  StringRef line = text != output.end() && place.line > 0 ? StringRef(text->second) : "";
  for (unsigned skipped = 1; skipped < place.line; ++skipped)
    line = line.split('\n').second;
  line = line.split('\n').first.trim();
  refuse(location, Diag::CannotRewrite, fault.message,
         {{mlir::UnknownLoc::get(&context), (line.empty() ? "" : "at '" + line.str() + "'; ") +
                                                "--no-verify shows the whole text"}});
}

/// Tries each kernel by itself. Those that fail are reported and leave the module.
void Compilation::dropFailingKernels(ModuleOp module) {
  mlir::SymbolTable symbols(module);
  for (FuncOp kernel : kernelsOf(module)) {
    size_t said = collector.diagnostics.size();
    mlir::OwningOpRef<ModuleOp> part = isolate(kernel, symbols);
    if (succeeded(runPipeline(*part, options)) && succeeded(printModule(*part, false)))
      collector.diagnostics.resize(said);
    else
      kernel.raiseVerdict(Verdict::Error);
  }
  dropBlamedKernels(module);
}

void Compilation::dropBlamedKernels(ModuleOp module) {
  mlir::SymbolTable symbols(module);
  for (FuncOp kernel : kernelsOf(module)) {
    if (kernel.getVerdict() != Verdict::Error)
      continue;
    result.kernels.push_back(reportOn(kernel));
    for (LaunchOp launch : llvm::make_early_inc_range(module.getOps<LaunchOp>()))
      if (launch.getKernel() == kernel.getSymName())
        launch.erase();
    symbols.erase(kernel);
  }
  llvm::DenseSet<Operation *> used = usedByKernels(module, symbols);
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (!used.contains(&op) && !isa<LaunchOp>(op))
      op.erase();
}

bool Compilation::translate(Unit &unit) {
  if (options.keepGoing && options.mode != Mode::Check)
    dropFailingKernels(*unit.module);
  if (!transform(*unit.module) || options.mode == Mode::Check)
    return false;
  llvm::FailureOr<Translation> printed = printModule(*unit.module, options.lineDirectives);
  if (failed(printed))
    return false;
  std::optional<OutputFault> fault = check(*unit.module, {{path, printed->text}}, printed->names);
  if (fault && !prepareSecondTry(*fault).empty()) {
    printed = printModule(*unit.module, options.lineDirectives);
    fault = check(*unit.module, {{path, printed->text}}, printed->names);
  }
  result.text = std::move(printed->text);
  if (!fault)
    return describeForHost(*unit.module, std::move(printed->names));
  if (!fault->location) {
    // The same text with `#line` marks says which statement is at fault.
    std::string marked = printModule(*unit.module, /*lineDirectives=*/true)->text;
    if (std::optional<OutputFault> again = check(*unit.module, {{path, marked}}, printed->names))
      fault->location = traceMarkedText(*unit.module, marked, again->places);
  }
  SmallVector<FuncOp> kernels = kernelsOf(*unit.module);
  refuseOutput(
      fault->location.value_or(kernels.empty() ? unit.module->getLoc() : kernels.front().getLoc()),
      *fault, {{path, result.text}});
  return false;
}

bool Compilation::describeForHost(ModuleOp module, Names names) {
  HostOptions described{path, std::move(names), options.swiftHelpers};
  if (options.manifest)
    result.manifest = printManifest(module, described);
  if (options.host == Options::Host::None)
    return true;
  if (options.swiftHelpers)
    result.swiftHelpers = printSwiftHelpers(module);
  HostLanguage language = options.host == Options::Host::CUDA    ? HostLanguage::CUDA
                          : options.host == Options::Host::Swift ? HostLanguage::Swift
                                                                 : HostLanguage::ObjectiveC;
  llvm::FailureOr<std::string> bindings = printHostBindings(module, language, described);
  if (succeeded(bindings))
    result.host = std::move(*bindings);
  return succeeded(bindings);
}

/// Replaces `unit` with a parse of its text in which `uses` are expanded, and returns whether that
/// text has the same tokens. Expanding one level keeps more names, but does not always.
bool Compilation::expandMacros(Unit &unit, const std::set<Span> &uses) {
  for (bool fully : {false, true}) {
    SmallVector<Edit> edits;
    for (Span use : uses) {
      std::string text = expandMacroUse(*unit.file, unit.sources, use, fully);
      // Then no line may move.
      if (lineDirectives) {
        llvm::replace(text, '\n', ' ');
        text.append(unit.sources.text(use).count('\n'), '\n');
      }
      edits.push_back({use, text});
    }
    llvm::FailureOr<EditedFiles> edited = editInPlace(unit.sources, edits, {}, *unit.module);
    if (failed(edited))
      return false;
    Texts expanded = texts;
    for (const auto &[name, file] : *edited)
      expanded[name] = file.text;
    std::unique_ptr<ParsedFile> file = parse(expanded, sourceLanguage());
    if (expanded != texts && file->errors().empty() && haveSameTokens(*unit.file, *file)) {
      for (auto &[name, changed] : *edited)
        collector.followEdit(name, std::move(changed.lines));
      texts = std::move(expanded);
      unit = {std::move(file)};
      return true;
    }
  }
  return false;
}

llvm::FailureOr<EditedFiles> Compilation::editFiles(Unit &unit, ArrayRef<Edit> edits) {
  std::set<std::string> expanded;
  for (const auto &[file, text] : texts)
    if (auto given = options.overlays.find(file);
        given == options.overlays.end() || given->second != text)
      expanded.insert(file);
  return options.mode == Mode::Generate
             ? editAndInline(unit.sources, edits, expanded, *unit.module, lineDirectives)
             : editInPlace(unit.sources, edits, expanded, *unit.module);
}

/// Makes the edits, or if they fail the check those that lay out the faulty functions anew.
bool Compilation::writeSplice(Unit &unit, ModuleOp original, ArrayRef<Edit> edits) {
  std::optional<OutputFault> first;
  Texts output, rejected;
  for (Splice changes{edits};;) {
    llvm::FailureOr<EditedFiles> files = editFiles(unit, changes.edits);
    if (failed(files))
      return false;
    for (auto &[name, file] : *files)
      output[name] = file.text;
    bool unchanged = output.size() == 1 && output[path] == input;
    std::optional<OutputFault> fault =
        unchanged && options.verify ? checkReading(*unit.module, original, unit.sources, Names())
                                    : check(*unit.module, output, Names());
    if (!fault)
      break;
    if (!first) {
      if (!fault->location)
        fault->location = traceEditedFiles(*files, fault->places.front(), &context);
      first = fault;
      rejected = output;
      size_t said = collector.diagnostics.size();
      llvm::FailureOr<Splice> afresh =
          splice(original, *unit.module, unit.sources, {lineDirectives, prepareSecondTry(*fault)});
      collector.diagnostics.resize(said);
      if (succeeded(afresh) && afresh->macroUses.empty() && afresh->edits != changes.edits) {
        changes = std::move(*afresh);
        continue;
      }
    }
    refuseOutput(*first->location, *first, rejected);
    return false;
  }
  result.text = numberOwnLines(output.extract(path).mapped(), options.outputName, &context);
  result.headers = std::move(output);
  return true;
}

bool Compilation::rewrite(Unit &unit) {
  input = texts[path];
  for (unsigned round = 0;; ++round) {
    size_t said = collector.diagnostics.size();
    mlir::OwningOpRef<ModuleOp> original =
        options.mode == Mode::Check ? nullptr : unit.module->clone();
    if (!transform(*unit.module) || !original)
      return false;
    // A kernel that uses `__LINE__` computes something else if an edit moves it.
    lineDirectives |= options.mode == Mode::Generate &&
                      (options.lineDirectives ||
                       (unit.sources.usesLineNumber &&
                        !compareModules(*unit.module, *original, unit.sources, Names()).empty()));
    llvm::FailureOr<Splice> changes = splice(*original, *unit.module, unit.sources,
                                             {lineDirectives, {}, options.mode == Mode::Generate});
    if (failed(changes) || collector.errorCount() > 0)
      return false;
    // Later rounds find again what the first did.
    if (round > 0)
      collector.diagnostics.resize(said);
    result.headerFunctions = headerFunctionsOf(*original, changes->edits);
    if (changes->macroUses.empty())
      return writeSplice(unit, *original, changes->edits) && describeForHost(*unit.module, Names());
    Location place = locationOf(unit.sources, *changes->macroUses.begin(), &context);
    std::string use = unit.sources.text(*changes->macroUses.begin()).str();
    if (round == maxRounds || !expandMacros(unit, changes->macroUses) || !import(unit)) {
      refuse(place, Diag::CannotRewrite,
             "a repair falls inside '" + use + "', which cannot be expanded; write the code out");
      return false;
    }
  }
}

Result Compilation::run() {
  Unit unit;
  bool fromMLIR = options.input == Options::Input::MLIR;
  bool fromSPIRV = options.input == Options::Input::SPIRV;
  if (fromMLIR ? importMLIR(unit) : (!fromSPIRV || readShader()) && import(unit)) {
    for (const SourceFile &file : llvm::drop_begin(unit.sources.files, fromMLIR ? 0 : 1))
      result.dependencies.push_back(file.path);
    if (options.emitMLIR) {
      llvm::raw_string_ostream stream(result.text);
      unit.module->print(stream);
      stream << '\n';
      result.hasOutput = true;
    } else {
      result.hasOutput = fromMLIR || isTranslation(*unit.module) ? translate(unit) : rewrite(unit);
    }
  }
  // MLIR that was refused may not be of kerf's dialect.
  if (unit.module && log.errors > 0 && !result.hasOutput && (reported || !fromMLIR))
    reportFailure(*unit.module);
  result.diagnostics = std::move(collector.diagnostics);
  return std::move(result);
}

Result kerf::compile(std::string_view path, std::string_view text, const Options &options) {
  Result result;
  llvm::thread(std::optional(stackBytes), [&] {
    // A repair that is slower is better than none, if a faster one cannot be written into the text.
    Options tried = options;
    std::optional<Diagnostic> obstacle;
    for (unsigned level = levelOf(options);; tried.level = --level) {
      result = Compilation(std::string(path), std::string(text), tried).run();
      auto found = llvm::find_if(result.diagnostics, [](const Diagnostic &diagnostic) {
        return diagnostic.name == "cannot-rewrite";
      });
      if (level == 0 || found == result.diagnostics.end())
        break;
      obstacle = *found;
      obstacle->level = Level::Remark;
      obstacle->message = llvm::formatv("this file is compiled at -O{0}, since at -O{1} {2}",
                                        level - 1, level, found->message);
    }
    if (obstacle && !result.hasErrors())
      result.diagnostics.push_back(*obstacle);
  }).join();
  return result;
}
