#include "MslSwizzles.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace kerf::msl {
namespace {

constexpr StringRef fields = "xyzw";

/// The fields that `name` selects; empty unless it is a swizzle of a vector of this width.
std::string selectedFields(StringRef name, unsigned width) {
  if (name.size() < 2 || name.size() > fields.size())
    return "";
  for (StringRef letters : {fields, StringRef("rgba")}) {
    if (name.find_first_not_of(letters.take_front(width)) != StringRef::npos)
      continue;
    std::string selected;
    for (char letter : name)
      selected += fields[letters.find(letter)];
    return selected;
  }
  return "";
}

std::string declareSwizzle(StringRef name, StringRef selected) {
  std::string type = llvm::formatv("vec<T, {0}>", selected.size());
  std::string reads, writes;
  bool repeats = false;
  for (auto [index, field] : llvm::enumerate(selected)) {
    reads += llvm::formatv("{0}{1}", index ? ", " : "", field);
    writes += llvm::formatv("{0} = value.{1}; ", field, fields[index]);
    repeats |= selected.count(field) > 1;
  }
  std::string text =
      llvm::formatv("constexpr {1} __get_{0}() const {{ return {1}({2}); }\n", name, type, reads);
  if (!repeats)
    text += llvm::formatv("constexpr {1} __put_{0}({1} value) & {{ {2}return value; }\n", name,
                          type, writes);
  text += llvm::formatv("__declspec(property(get = __get_{0}{2})) {1} {0};\n", name, type,
                        repeats ? "" : ", put = __put_" + name.str());
  return text;
}

/// The one swizzle that `first.second` is, if `tokens` start with such; otherwise empty.
std::string joined(ArrayRef<Token> tokens) {
  if (tokens.size() < 3 || tokens[0].isNot(tok::identifier) || tokens[1].isNot(tok::period) ||
      tokens[2].isNot(tok::identifier))
    return "";
  StringRef first = tokens[0].getIdentifierInfo()->getName();
  std::string letters;
  for (char letter : tokens[2].getIdentifierInfo()->getName()) {
    size_t index = std::min(fields.find(letter), StringRef("rgba").find(letter));
    if (index >= first.size() || selectedFields(first, fields.size()).empty())
      return "";
    letters += first[index];
  }
  return letters;
}

} // namespace

std::optional<SourceLocation> findNestedSwizzle(const Diagnostic &error, ArrayRef<Token> tokens) {
  // For one component the error marks the whole place. For several it stands at the start of that.
  if (error.getID() == diag::err_typecheck_expression_not_modifiable_lvalue &&
      error.getNumRanges()) {
    for (; tokens.size() > 2; tokens = tokens.drop_front())
      if (tokens[2].getLocation() == error.getRange(0).getEnd() && !joined(tokens).empty())
        return tokens[0].getLocation();
  } else if (error.getID() == diag::err_member_function_call_bad_ref) {
    ArrayRef<Token> place =
        tokens
            .drop_until(
                [&](const Token &token) { return token.getLocation() == error.getLocation(); })
            .take_until([](const Token &token) {
              return token.is(tok::semi) ||
                     getBinOpPrecedence(token.getKind(), true, true) == prec::Assignment;
            })
            .take_back(3);
    if (!joined(place).empty())
      return place[0].getLocation();
  }
  return std::nullopt;
}

void joinSwizzles(std::vector<Token> &tokens, const std::set<SourceLocation> &places,
                  Preprocessor &preprocessor) {
  for (auto at = tokens.end(); !places.empty() && at != tokens.begin();) {
    --at;
    std::string letters =
        places.contains(at->getLocation()) ? joined({&*at, size_t(tokens.end() - at)}) : "";
    if (letters.empty())
      continue;
    at = tokens.erase(at, at + 2);
    at->setIdentifierInfo(preprocessor.getIdentifierInfo(letters));
  }
}

std::vector<Token> declareSwizzles(ArrayRef<Token> file, unsigned width,
                                   Preprocessor &preprocessor) {
  llvm::SetVector<const IdentifierInfo *> members;
  for (size_t index = 1; index < file.size(); ++index)
    if (file[index - 1].isOneOf(tok::period, tok::arrow) && file[index].is(tok::identifier))
      members.insert(file[index].getIdentifierInfo());
  std::string text;
  for (const IdentifierInfo *member : members)
    if (std::string selected = selectedFields(member->getName(), width); !selected.empty())
      text += declareSwizzle(member->getName(), selected);

  SourceManager &sources = preprocessor.getSourceManager();
  FileID buffer =
      sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, "<swizzles>"),
                           SrcMgr::C_System, 0, 0, sources.getExpansionLoc(file[0].getLocation()));
  Lexer lexer(buffer, sources.getBufferOrFake(buffer), sources, preprocessor.getLangOpts());
  std::vector<Token> tokens;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof); tokens.push_back(token))
    if (token.is(tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(token);
  return tokens;
}

} // namespace kerf::msl
