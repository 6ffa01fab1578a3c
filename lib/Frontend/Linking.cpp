#include "Linking.h"
#include "MslRules.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <set>

using namespace clang;

namespace kerf {
namespace {

bool isUsers(const Decl *decl) {
  return decl->getLocation().isValid() &&
         !decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation());
}

bool isKernel(const FunctionDecl *function) {
  return function->hasAttr<CUDAGlobalAttr>() || msl::isKernel(function);
}

/// What a function is known by in any parse.
std::string keyOf(const FunctionDecl *function) {
  PrintingPolicy policy = function->getASTContext().getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  std::string key = function->isExternallyVisible() ? "" : "static ";
  llvm::raw_string_ostream stream(key);
  function->getNameForDiagnostic(stream, policy, /*Qualified=*/true);
  function->getType().getCanonicalType().print(stream, policy);
  return key;
}

/// The functions that a file's own code declares, and those that each use there names.
class Survey : public DynamicRecursiveASTVisitor {
public:
  explicit Survey(ParsedFile &file) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
    for (Decl *decl : file.context().getTranslationUnitDecl()->decls())
      if (isUsers(decl))
        TraverseDecl(decl);
  }

  bool TraverseDecl(Decl *decl) override {
    auto *function = dyn_cast_or_null<FunctionDecl>(decl);
    if (!function)
      return DynamicRecursiveASTVisitor::TraverseDecl(decl);
    if (function->getLangOpts().CUDA && !function->hasAttr<CUDADeviceAttr>() && !isKernel(function))
      return true;
    functions.push_back(function);
    const FunctionDecl *outer = std::exchange(user, function->getCanonicalDecl());
    DynamicRecursiveASTVisitor::TraverseDecl(decl);
    user = outer;
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *expr) override { return note(expr, expr->getDecl()); }
  bool VisitMemberExpr(MemberExpr *expr) override { return note(expr, expr->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *expr) override {
    return note(expr, expr->getConstructor());
  }

  std::vector<FunctionDecl *> functions;
  /// By the function that holds them.
  llvm::DenseMap<const FunctionDecl *, std::vector<std::pair<SourceLocation, const FunctionDecl *>>>
      uses;

private:
  bool note(const Expr *expr, const ValueDecl *named) {
    if (const auto *function = dyn_cast<FunctionDecl>(named))
      uses[user].emplace_back(expr->getExprLoc(), function->getCanonicalDecl());
    return true;
  }

  const FunctionDecl *user = nullptr;
};

/// A parse, and what another must have too if the same text is to mean the same in it.
struct Reading {
  explicit Reading(std::unique_ptr<ParsedFile> parsed) : file(std::move(parsed)), survey(*file) {}

  /// The tokens of each file after macro expansion, and the function that each use names.
  std::set<std::string> facts() const {
    const SourceManager &sources = file->context().getSourceManager();
    llvm::DenseMap<FileID, std::string> texts;
    for (const Token &token : file->tokens())
      texts[sources.getFileID(sources.getExpansionLoc(token.getLocation()))] +=
          file->preprocessor().getSpelling(token) + " ";
    std::set<std::string> found;
    for (auto &[id, text] : texts)
      found.insert(std::move(text));
    for (const auto &[user, uses] : survey.uses)
      for (auto [place, named] : uses)
        found.insert(std::to_string(sources.getFileOffset(sources.getFileLoc(place))) +
                     keyOf(named));
    return found;
  }

  bool defines(StringRef key) const {
    return llvm::any_of(survey.functions, [&](const FunctionDecl *function) {
      return function->doesThisDeclarationHaveABody() && keyOf(function) == key;
    });
  }

  /// The functions that its kernels reach, and that have no definition.
  std::vector<const FunctionDecl *> lacking() const {
    llvm::SetVector<const FunctionDecl *> reached;
    for (const FunctionDecl *function : survey.functions)
      if (isKernel(function))
        reached.insert(function->getCanonicalDecl());
    std::vector<const FunctionDecl *> found;
    for (size_t next = 0; next < reached.size(); ++next) {
      const FunctionDecl *function = reached[next];
      if (isUsers(function) && !function->isDefined() && !function->isTrivial() &&
          !isKernel(function) && function->isExternallyVisible())
        found.push_back(function);
      if (auto uses = survey.uses.find(function); uses != survey.uses.end())
        reached.insert_range(llvm::make_second_range(uses->second));
    }
    return found;
  }

  std::unique_ptr<ParsedFile> file;
  Survey survey;
};

/// Whether the name is followed by parentheses and then by what may start a body.
bool mayDefine(StringRef text, const FunctionDecl *function) {
  std::string name = function->getIdentifier() || isa<CXXConstructorDecl>(function)
                         ? function->getNameAsString()
                         : "operator";
  static const llvm::Regex start("^[[:space:][:alnum:]_]*[{:/]");
  for (StringRef rest : llvm::drop_begin(llvm::split(text, name))) {
    if (name == "operator")
      return true;
    if (!(rest = rest.ltrim()).starts_with("("))
      continue;
    // The name may come again among the parameters, where it has cut the text short.
    StringRef all(rest.begin(), text.end() - rest.begin());
    size_t end = 1;
    for (int depth = 1; depth > 0 && end < all.size(); ++end)
      depth += (all[end] == '(') - (all[end] == ')');
    if (start.match(all.substr(end, 200)))
      return true;
  }
  return false;
}

/// The files beside `neighbour` with one of `extensions` that `file` has not read.
std::set<std::string> unreadBeside(StringRef neighbour, ArrayRef<StringRef> extensions,
                                   ParsedFile &file) {
  const SourceManager &sources = file.context().getSourceManager();
  llvm::DenseSet<const FileEntry *> read;
  for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index)
    if (const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index); entry.isFile())
      if (OptionalFileEntryRef known = entry.getFile().getContentCache().OrigEntry)
        read.insert(&known->getFileEntry());
  std::set<std::string> found;
  SmallString<128> real;
  std::error_code error = llvm::sys::fs::real_path(neighbour, real);
  if (error)
    return found;
  for (llvm::sys::fs::directory_iterator entry(llvm::sys::path::parent_path(real), error), end;
       !error && entry != end; entry.increment(error)) {
    StringRef name = entry->path();
    if (!llvm::is_contained(extensions, llvm::sys::path::extension(name)) ||
        name.find_first_of("\"\r\n") != StringRef::npos)
      continue;
    if (OptionalFileEntryRef known = sources.getFileManager().getOptionalFileRef(name);
        known && !read.contains(&known->getFileEntry()))
      found.insert(name.str());
  }
  return found;
}

std::string contentsOf(StringRef source, ParsedFile &file) {
  auto buffer = file.context().getSourceManager().getFileManager().getBufferForFile(source);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

void demote(FunctionDecl *kernel) { kernel->dropAttrs<CUDAGlobalAttr, AnnotateAttr>(); }

/// The identifier at which the first error stands, or "".
StringRef nameAtError(ParsedFile &file) {
  const ParseDiagnostic &error = file.errors().front();
  const SourceManager &sources = file.context().getSourceManager();
  for (const Token &token : file.tokens()) {
    if (token.isNot(tok::identifier))
      continue;
    PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(token.getLocation()),
                                               /*UseLineDirectives=*/false);
    if (place.getLine() == error.line && place.getColumn() == error.column &&
        place.getFilename() == error.file)
      return token.getIdentifierInfo()->getName();
  }
  return "";
}

/// Whether the file's own text makes `name` a macro, or declares it at file scope.
bool declares(ParsedFile &file, StringRef name) {
  const SourceManager &sources = file.context().getSourceManager();
  const IdentifierInfo *word = file.preprocessor().getIdentifierInfo(name);
  const MacroInfo *macro = file.preprocessor().getMacroInfo(word);
  return (macro && sources.isInMainFile(macro->getDefinitionLoc())) ||
         llvm::any_of(file.context().getTranslationUnitDecl()->lookup(word),
                      [&](const Decl *decl) { return sources.isInMainFile(decl->getLocation()); });
}

class Linker {
public:
  Linker(StringRef path, StringRef text, TextParser parse) : path(path), text(text), parse(parse) {}

  std::unique_ptr<ParsedFile> run() {
    std::unique_ptr<ParsedFile> file = parse(path, text, {});
    if (!file->errors().empty()) {
      std::unique_ptr<ParsedFile> completed =
          path.ends_with(".metal") ? findPreambles(*file) : nullptr;
      if (!completed)
        return file;
      file = std::move(completed);
    }
    whole = std::make_unique<Reading>(std::move(file));
    const SourceManager &sources = whole->file->context().getSourceManager();
    for (FunctionDecl *function : whole->survey.functions)
      if (isKernel(function) &&
          positionOf(sources.getFilename(sources.getFileLoc(function->getLocation()))) !=
              preambles.end())
        demote(function);
    while (llvm::any_of(whole->lacking(), [&](const FunctionDecl *function) {
      std::string source = sought.insert(keyOf(function)).second ? definerOf(function) : "";
      return !source.empty() && tried.insert(source).second && link(source);
    })) {
    }
    return std::move(whole->file);
  }

private:
  std::vector<Preamble>::iterator positionOf(StringRef source) {
    return llvm::find_if(preambles, [&](const Preamble &each) { return each.path == source; });
  }

  /// The parse of a source by itself, which may have errors.
  Reading &readAlone(const std::string &source, StringRef contents) {
    std::unique_ptr<Reading> &own = alone[source];
    if (!own)
      own = std::make_unique<Reading>(parse(source, contents, {}));
    return *own;
  }

  /// Null unless they give a parse with no errors.
  std::unique_ptr<ParsedFile> findPreambles(ParsedFile &bare) {
    std::unique_ptr<ParsedFile> latest;
    for (ParsedFile *file = &bare; !file->errors().empty(); file = latest.get()) {
      StringRef name = nameAtError(*file);
      std::vector<std::string> declarers;
      for (const std::string &source : unreadBeside(path, {".metal", ".h"}, *file))
        if (std::string contents = name.empty() ? "" : contentsOf(source, *file);
            !contents.empty() && StringRef(contents).contains(name) &&
            declares(*readAlone(source, contents).file, name))
          declarers.push_back(source);
      if (declarers.size() != 1)
        return nullptr;
      ParseDiagnostic remark = file->errors().front();
      remark.message =
          ("'" + name + "' is not declared, so '" + llvm::sys::path::filename(declarers.front()) +
           "', which declares it, was read first")
              .str();
      preambles.insert(positionOf(remark.file), {declarers.front(), remark});
      latest = parse(path, text, preambles);
    }
    return latest;
  }

  /// Empty unless just one source defines it, beside the file or beside its declaration.
  std::string definerOf(const FunctionDecl *function) {
    ParsedFile &file = *whole->file;
    const SourceManager &sources = file.context().getSourceManager();
    StringRef extension = function->getLangOpts().CUDA ? ".cu" : ".metal";
    std::set<std::string> candidates = unreadBeside(path, extension, file);
    candidates.merge(unreadBeside(sources.getFilename(sources.getFileLoc(function->getLocation())),
                                  extension, file));
    std::vector<std::string> definers;
    for (const std::string &source : candidates)
      if (std::string contents = contentsOf(source, file);
          mayDefine(contents, function) && readAlone(source, contents).defines(keyOf(function)))
        definers.push_back(source);
    return definers.size() == 1 && alone[definers.front()]->file->errors().empty()
               ? definers.front()
               : "";
  }

  bool link(const std::string &source) {
    std::string longer = text + "\n\n#include \"" + source + "\"\n";
    auto joint = std::make_unique<Reading>(parse(path, longer, preambles));
    if (!joint->file->errors().empty())
      return false;
    std::set<std::string> facts = joint->facts();
    if (!llvm::includes(facts, whole->facts()) || !llvm::includes(facts, alone[source]->facts()))
      return false;
    llvm::StringSet<> kernels;
    for (const FunctionDecl *function : whole->survey.functions)
      if (isKernel(function))
        kernels.insert(keyOf(function));
    for (FunctionDecl *function : joint->survey.functions)
      if (isKernel(function) && !kernels.contains(keyOf(function)))
        demote(function);
    text = std::move(longer);
    whole = std::move(joint);
    return true;
  }

  StringRef path;
  std::string text;
  TextParser parse;
  std::vector<Preamble> preambles;
  std::unique_ptr<Reading> whole;
  std::map<std::string, std::unique_ptr<Reading>> alone;
  /// The functions and the sources, each of which gets one try.
  llvm::StringSet<> sought, tried;
};

} // namespace

std::unique_ptr<ParsedFile> parseWithDefinitions(StringRef path, StringRef text, TextParser parse) {
  return Linker(path, text, parse).run();
}

} // namespace kerf
