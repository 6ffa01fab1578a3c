#include "Unit.h"
#include "Chevrons.h"
#include "Consumer.h"
#include "Diagnostics.h"
#include "HiddenLaunches.h"
#include "HostDeclarations.h"
#include "InlinePtx.h"
#include "MissingHeaders.h"
#include "MslChecks.h"
#include "MslSwizzles.h"
#include "MslTokenFilter.h"
#include "MslUnmodelled.h"
#include "PreludeTrimmer.h"
#include "SharedObjects.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace kerf {
namespace {

/// In tokens, after macro expansion. Beyond these Clang's parser takes minutes or exhausts the
/// stack.
constexpr unsigned longestStatement = 50'000;
constexpr unsigned longestFile = 4'000'000;

class SkippedTextRecorder : public PPCallbacks {
public:
  SkippedTextRecorder(const SourceManager &sources, std::vector<SourceRange> &skipped)
      : sources(sources), skipped(skipped) {}

  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    if (!sources.isInSystemHeader(range.getBegin()))
      skipped.push_back(range);
  }

private:
  const SourceManager &sources;
  std::vector<SourceRange> &skipped;
};

bool lacksTextureReferences(const Diagnostic &error) {
  return error.getID() == diag::err_no_template &&
         error.getArgKind(0) == DiagnosticsEngine::ak_declarationname &&
         DeclarationName::getFromOpaqueInteger(error.getRawArg(0)).getAsString() == "texture";
}

bool lacksSimdHeader(const Diagnostic &error, ArrayRef<Token> tokens) {
  static const llvm::Regex names("^(simd|(simd|simd_packed|vector|matrix)_[a-z]+[2-4](x[2-4])?)$");
  return llvm::any_of(tokens, [&](const Token &token) {
    return token.getLocation() == error.getLocation() && token.is(tok::identifier) &&
           names.match(token.getIdentifierInfo()->getName());
  });
}

class Unit : public ParsedFile {
public:
  /// Fills in all of `outcome` but its file.
  Unit(StringRef path, StringRef text, const ParseOptions &options, const Adjustments &adjustments,
       Attempt &outcome) {
    // nvcc takes `__device__ __shared__` on a local variable, and Clang just drops the first.
    // nvcc also takes `%laneid` for `%%laneid` in inline PTX.
    collector.ignored = {diag::err_cuda_nonstatic_constdev, diag::err_asm_invalid_escape};
    if (!options.instantiate.empty())
      collector.ignored.push_back(diag::err_explicit_instantiation_duplicate);
    outcome.suggested = adjustments;
    HeaderChoice &headers = outcome.suggested.headers;
    bool isSetUp = setUp(path, text, options, adjustments);
    if (isSetUp)
      parseFile(options, adjustments, outcome.suggested);
    outcome.isFinal = !isSetUp || isTooLarge;
    if (isSetUp && options.target.isMSL())
      msl::checkFile(*this, outcome.suggested.wrappers);
    if (outcome.isFinal || options.target.isMSL()) {
      diagnostics = collector.report(path);
      return;
    }

    if (headers.level == CudaHeaders::Prelude)
      headers.hostFolders = findHostFolders(preprocessor().getHeaderSearchInfo());
    if (needsTorch) {
      headers.hasTorch = true;
      headers.level = std::max(headers.level, CudaHeaders::StandIns);
      return;
    }
    if (adjustments.hasSharedObjects)
      restoreSharedObjects(*instance);
    outcome.isFinal = collector.empty() && missing->all().empty();
    dropErrorsInHostCode(headers);
    outcome.errors = collector.size();
    diagnostics = collector.report(path);
    explainStandIns(headers);
    weighMissingHeaders(options, outcome);
  }

  ArrayRef<ParseDiagnostic> errors() const override { return diagnostics; }
  ArrayRef<ParseDiagnostic> missingHeaders() const override { return skippedHeaders; }
  ArrayRef<ParseDiagnostic> hiddenLaunches() const override { return hidden; }
  ASTContext &context() override { return instance->getASTContext(); }
  Preprocessor &preprocessor() override { return instance->getPreprocessor(); }
  ArrayRef<Token> tokens() const override { return userTokens; }
  ArrayRef<SourceRange> skippedRanges() const override { return skipped; }
  ArrayRef<Decl *> definitions() const override { return recorded; }
  CompilerInstance &compiler() override { return *instance; }

private:
  bool setUp(StringRef path, StringRef text, const ParseOptions &options,
             const Adjustments &adjustments) {
    const HeaderChoice &headers = adjustments.headers;
    hasTorch = headers.hasTorch;
    expandsPtx = options.target.isCUDA() && (options.emulated || options.executable) &&
                 headers.level < CudaHeaders::ToolkitWithOwnGroups;
    DiagnosticOptions defaults;
    auto engine = llvm::makeIntrusiveRefCnt<DiagnosticsEngine>(DiagnosticIDs::create(), defaults,
                                                               &collector, false);
    std::shared_ptr<CompilerInvocation> invocation =
        createInvocation(path, options, headers, *engine);
    if (!invocation)
      return false;
    invocation->getPreprocessorOpts().addRemappedFile(
        path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
    instance = std::make_unique<CompilerInstance>(std::move(invocation));
    instance->setVirtualFileSystem(createFileSystem(options, headers));
    instance->createDiagnostics(&collector, /*ShouldOwnClient=*/false);
    if (!instance->createTarget())
      return false;
    if (options.target.isMSL())
      instance->setTarget(msl::createTarget(instance->getTarget()));
    instance->createFileManager();
    instance->createSourceManager();
    instance->createPreprocessor(TU_Complete);
    if (!instance->InitializeSourceManager(FrontendInputFile(path, InputKind())))
      return false;

    Preprocessor &lexer = preprocessor();
    lexer.setPredefines(lexer.getPredefines() + preludeDirectives(options, headers) +
                        (adjustments.hasSharedObjects ? disguiseSharedObjects(*instance) : "") +
                        userDirectives(options));
    for (const Preamble &preamble : adjustments.preambles) {
      lexer.setPredefines(lexer.getPredefines() + "#include \"" + preamble.path + "\"\n");
      skippedHeaders.push_back(preamble.remark);
    }
    lexer.getBuiltinInfo().initializeBuiltins(lexer.getIdentifierTable(), lexer.getLangOpts());
    lexer.addPPCallbacks(std::make_unique<SkippedTextRecorder>(lexer.getSourceManager(), skipped));
    if (options.target.isCUDA()) {
      auto recorder = std::make_unique<MissingHeaders>(lexer);
      missing = recorder.get();
      lexer.addPPCallbacks(std::move(recorder));
    }
    instance->createASTContext();
    if (options.target.isMSL())
      context().setASTMutationListener(&msl::methodOverloadListener());
    instance->setASTConsumer(createConsumer(recorded, isTooLarge, options.onlyKernel));
    instance->createSema(TU_Complete, nullptr);
    return true;
  }

  /// Preprocesses the whole input ahead of the parser, to trim the prelude and to filter MSL.
  void readAhead(const ParseOptions &options, const Adjustments &adjustments) {
    Preprocessor &lexer = preprocessor();
    // Sema is shown the comments, and to remark on one it asks where it is.
    llvm::SaveAndRestore<DeclContext *> outermost(instance->getSema().CurContext,
                                                  context().getTranslationUnitDecl());
    auto readThrough = [&](auto isLast) {
      std::vector<Token> tokens;
      do
        lexer.Lex(tokens.emplace_back());
      while (tokens.back().isNot(tok::eof) && !isLast(tokens.back()));
      return tokens;
    };
    const IdentifierInfo *marker = lexer.getIdentifierInfo(preludeEndMarker);
    std::vector<Token> prelude = readThrough([&](const Token &token) {
      return token.is(tok::identifier) && token.getIdentifierInfo() == marker;
    });
    prelude.pop_back();
    watchUserTokens();
    std::vector<Token> file = readThrough([](const Token &) { return false; });
    if (isStopped())
      file = {file.back()};
    if (!adjustments.unmodelled.empty())
      for (SourceLocation kernel : msl::leaveOut(file, adjustments.unmodelled))
        hidden.push_back(at(kernel, "this kernel was not read, since it needs a part of Metal that "
                                    "kerf does not model, such as ray tracing or tensors"));
    msl::joinSwizzles(file, adjustments.nestedSwizzles, lexer);
    filtered = trimPrelude(prelude, file);
    llvm::append_range(filtered, file);
    if (options.target.isMSL())
      filtered = msl::filterTokens(filtered, lexer, adjustments.wrappers);
    lexer.EnterTokenStream(filtered, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

  void watchUserTokens() {
    // The watcher is shown the very token that its reader gets.
    preprocessor().setTokenWatcher(
        [this](const Token &token) { watch(const_cast<Token &>(token)); });
  }

  bool isStopped() const { return isTooLarge || needsTorch; }

  void watch(Token &token) {
    needsTorch = missing && missing->includesTorch() && !hasTorch;
    if (!isStopped() && !token.isAnnotation() && token.isNot(tok::eof) &&
        !instance->getSourceManager().isInSystemHeader(token.getLocation())) {
      addUserToken(token);
      if (mayBeginLaunch(token))
        joinChevrons(token);
    }
    if (expandsPtx && token.is(tok::kw_asm) && !isStopped() && !isInStatement &&
        !preprocessor().isBacktrackEnabled()) {
      llvm::SaveAndRestore inside(isInStatement, true);
      giveBack(token, readInlinePtx(token, preprocessor()));
    }
    if (isStopped()) {
      token.setKind(tok::eof);
      token.setIdentifierInfo(nullptr);
    }
  }

  /// A parser that may backtrack has already kept a copy of the token.
  bool mayBeginLaunch(const Token &token) {
    return token.isOneOf(tok::less, tok::lessless, tok::lesslessless) &&
           instance->getLangOpts().CUDA && !isInStatement && !preprocessor().isBacktrackEnabled() &&
           userTokens.size() > 1 && userTokens.end()[-2].isNot(tok::kw_operator);
  }

  void joinChevrons(Token &token) {
    llvm::SaveAndRestore inside(isInStatement, true);
    size_t start = userTokens.size() - 1;
    std::vector<Token> read = readLaunch(token, preprocessor());
    userTokens.resize(start);
    llvm::copy_if(read, std::back_inserter(userTokens),
                  [](const Token &each) { return !each.isAnnotation() && each.isNot(tok::eof); });
    statementStart = std::min(statementStart, userTokens.size());
    giveBack(token, read);
  }

  /// Has the reader of `token` get all of `read` in its place.
  void giveBack(Token &token, ArrayRef<Token> read) {
    token = read.front();
    if (read.size() > 1)
      preprocessor().EnterTokenStream(
          read.drop_front().copy(preprocessor().getPreprocessorAllocator()),
          /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

  void addUserToken(const Token &token) {
    userTokens.push_back(token);
    if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::comma))
      statementStart = userTokens.size();
    bool fileIsTooLong = userTokens.size() > longestFile;
    isTooLarge = fileIsTooLong || userTokens.size() - statementStart > longestStatement;
    if (!isTooLarge)
      return;
    DiagnosticsEngine &engine = instance->getDiagnostics();
    engine.Report(token.getLocation(),
                  engine.getCustomDiagID(DiagnosticsEngine::Fatal,
                                         "%select{this statement is longer|the file expands to "
                                         "more}0 than kerf's limit of %1 tokens"))
        << fileIsTooLong << (fileIsTooLong ? longestFile : longestStatement);
  }

  void parseFile(const ParseOptions &options, const Adjustments &adjustments,
                 Adjustments &suggested) {
    Sema &sema = instance->getSema();
    Preprocessor &lexer = preprocessor();
    // The parser installs the pragma handlers, so it must exist before any token is read.
    Parser parser(lexer, sema, /*SkipFunctionBodies=*/!options.onlyKernel.empty());
    collector.observer = [&, isMSL = options.target.isMSL()](const Diagnostic &error) {
      if (isMSL) {
        msl::suggestWrappers(error, suggested.wrappers);
        if (std::optional<SourceLocation> first = msl::findNestedSwizzle(error, userTokens))
          suggested.nestedSwizzles.insert(*first);
        suggested.headers.hasSimd |= lacksSimdHeader(error, userTokens);
        if (msl::isUnmodelled(error.getLocation(), userTokens))
          suggested.unmodelled.insert(error.getLocation());
      } else {
        suggested.headers.hasTextureReferences |= lacksTextureReferences(error);
      }
      suggested.hasSharedObjects |= error.getID() == diag::err_shared_var_init ||
                                    error.getID() == diag::err_cuda_extern_shared;
    };
    lexer.EnterMainSourceFile();
    // Some host headers have pragmas that take effect as they are read, and so work only in step
    // with the parser. A file that needs them fails at first and comes back here.
    if (adjustments.headers.level <= CudaHeaders::StandIns)
      readAhead(options, adjustments);
    else
      watchUserTokens();
    parser.Initialize();
    EnterExpressionEvaluationContext evaluated(
        sema, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    Parser::DeclGroupPtrTy group;
    Sema::ModuleImportState state;
    auto recoverAtEnd = [&] {
      if (parser.getCurToken().is(tok::eof) && options.target.isCUDA() && !options.executable &&
          !isStopped())
        recoverLaunches();
    };
    for (bool atEnd = parser.ParseFirstTopLevelDecl(group, state); !atEnd && !isStopped();
         atEnd = parser.ParseTopLevelDecl(group, state)) {
      if (group)
        instance->getASTConsumer().HandleTopLevelDecl(group.get());
      recoverAtEnd();
    }
    lexer.setTokenWatcher(nullptr);
    collector.observer = nullptr;
  }

  ParseDiagnostic at(SourceLocation location, const Twine &message, bool isNote = false) {
    const SourceManager &sources = instance->getSourceManager();
    PresumedLoc place =
        sources.getPresumedLoc(sources.getFileLoc(location), /*UseLineDirectives=*/false);
    return {isNote, place.getFilename(), place.getLine(), place.getColumn(), message.str()};
  }

  void recoverLaunches() {
    instance->getSema().PerformPendingInstantiations();
    if (collector.empty())
      return;
    for (const Token &name : recoverHiddenLaunches(userTokens, instance->getSema()))
      hidden.push_back(at(name.getLocation(),
                          "kerf could not read this launch, so it may be of an instance of '" +
                              name.getIdentifierInfo()->getName() +
                              "' that was not analysed; name its kernels with --instantiate"));
  }

  /// With all of its real headers, only the bodies of host functions may have errors.
  void dropErrorsInHostCode(const HeaderChoice &headers) {
    collector.dropErrorsInHostBodies(context());
    if (!collector.empty() &&
        (headers.hasTorch || headers.level == CudaHeaders::StandIns || !missing->all().empty()))
      collector.dropErrorsWithin(findHostDeclarations(userTokens, context()),
                                 instance->getSourceManager());
  }

  void explainStandIns(const HeaderChoice &headers) {
    if (diagnostics.empty())
      return;
    auto explain = [&](const char *why) {
      diagnostics.insert(diagnostics.begin() + 1, {.isNote = true, .message = why});
    };
    if (headers.hasTorch)
      explain("kerf read its own small stand-ins for PyTorch's headers; if this needs more, give "
              "PyTorch's include folders with -isystem");
    if (headers.level == CudaHeaders::StandIns && headers.hostFolders.empty())
      explain("kerf found no C++ library and read its own small stand-in; if this needs more, "
              "install a C++ compiler");
  }

  /// Makes each header that is nowhere to be found a remark, or an error if kernels may need it.
  void weighMissingHeaders(const ParseOptions &options, Attempt &outcome) {
    std::vector<ParseDiagnostic> needed;
    for (const MissingHeader &header : missing->all()) {
      std::vector<MacroTest> tests = missing->testsAfter(header);
      if (isInstalled(header.name, options, outcome.suggested.headers)) {
        outcome.unread.push_back(header.name);
        outcome.testsVersion |= llvm::any_of(
            tests, [](const MacroTest &test) { return test.macro->getName().contains("VER"); });
        continue;
      }
      outcome.lacksHeader = true;
      bool mayConfigure = header.isOwn && !tests.empty();
      if (!header.isSkipped)
        continue;
      if (diagnostics.empty() && !mayConfigure) {
        skippedHeaders.push_back(
            at(header.location, "'" + header.name +
                                    "' was not found; the kernels parse without it, but any that "
                                    "it defines are not checked"));
        continue;
      }
      needed.push_back(at(header.location, "'" + header.name + "' file not found"));
      if (mayConfigure)
        needed.push_back(at(tests.front().location,
                            "it may define '" + tests.front().macro->getName() + "'", true));
    }
    if (needed.empty())
      return;
    // Most errors follow from the missing header, but the first may not.
    if (!diagnostics.empty())
      needed.insert(needed.end(), diagnostics.begin(),
                    std::find_if(diagnostics.begin() + 1, diagnostics.end(),
                                 [](const ParseDiagnostic &each) { return !each.isNote; }));
    diagnostics = std::move(needed);
    ++outcome.errors;
  }

  ErrorCollector collector;
  std::vector<ParseDiagnostic> diagnostics, skippedHeaders, hidden;
  std::vector<Token> userTokens;
  size_t statementStart = 0;
  bool isTooLarge = false;
  /// The watcher is itself reading on, through a launch or inline PTX.
  bool isInStatement = false;
  bool expandsPtx = false;
  /// Whether this parse has PyTorch's stand-ins, and whether it stops for lack of them.
  bool hasTorch = false, needsTorch = false;
  /// The preprocessor keeps a pointer to these.
  std::vector<Token> filtered;
  std::vector<SourceRange> skipped;
  /// Null for MSL. The preprocessor owns it.
  MissingHeaders *missing = nullptr;
  std::vector<Decl *> recorded;
  std::unique_ptr<CompilerInstance> instance;
};

} // namespace

Attempt attemptParse(StringRef path, StringRef text, const ParseOptions &options,
                     const Adjustments &adjustments) {
  Attempt outcome;
  outcome.file = std::make_unique<Unit>(path, text, options, adjustments, outcome);
  return outcome;
}

} // namespace kerf
