// Expands one use of a macro as text, so that a repair can then be made inside it.

#include "SourceText.h"
#include "kerf/Import/Import.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace kerf;
using clang::SourceLocation;
using clang::Token;
namespace tok = clang::tok;

/// The expanded tokens that came from the macro use that starts at `use`.
static ArrayRef<Token> tokensOf(ParsedFile &file, const SourceMap &map, Span use) {
  const clang::SourceManager &sources = file.context().getSourceManager();
  auto isInside = [&](const Token &token) {
    if (!token.getLocation().isMacroID())
      return false;
    auto [id, offset] = sources.getDecomposedExpansionLoc(token.getLocation());
    return offset == use.begin &&
           sources.getBufferData(id).data() == map.files[use.file].text.data();
  };
  return file.tokens().drop_until(isInside).take_while(isInside);
}

/// The text of each argument in `NAME(a, b)`, of which the last may be variadic.
static SmallVector<StringRef> splitArguments(StringRef use, unsigned count,
                                             const clang::LangOptions &language) {
  std::string terminated = use.str();
  const char *begin = terminated.c_str();
  clang::Lexer lexer(SourceLocation(), language, begin, begin, begin + terminated.size());
  SmallVector<StringRef> arguments;
  size_t start = 0, previous = 0;
  int depth = 0;
  Token token;
  do {
    lexer.LexFromRawLexer(token);
    size_t end = lexer.getCurrentBufferOffset();
    depth -= token.is(tok::r_paren);
    bool separates = token.is(tok::comma) && depth == 1 && arguments.size() + 1 < count;
    if (separates || (token.is(tok::r_paren) && depth == 0))
      arguments.push_back(use.slice(start, previous).trim());
    if (separates || (token.is(tok::l_paren) && depth == 0))
      start = end;
    depth += token.is(tok::l_paren);
    previous = end;
  } while (token.isNot(tok::eof));
  arguments.resize(count);
  return arguments;
}

static std::string substitute(const clang::MacroInfo &macro, ArrayRef<StringRef> arguments,
                              StringRef indentation, clang::Preprocessor &preprocessor) {
  const clang::SourceManager &sources = preprocessor.getSourceManager();
  std::string text;
  const Token *previous = nullptr;
  // The body keeps its own line breaks and relative indentation.
  auto columnOf = [&](const Token &token) {
    return sources.getSpellingColumnNumber(token.getLocation());
  };
  auto lineOf = [&](const Token &token) {
    return sources.getSpellingLineNumber(token.getLocation());
  };
  bool ownLine =
      lineOf(macro.tokens().front()) != sources.getSpellingLineNumber(macro.getDefinitionLoc());
  unsigned margin = ownLine ? columnOf(macro.tokens().front()) : 1;
  for (const Token &token : macro.tokens()) {
    const Token *before = std::exchange(previous, &token);
    if (token.is(tok::hashhash))
      continue;
    bool stringified = before && before->is(tok::hash);
    if (before && !stringified && before->isNot(tok::hashhash)) {
      if (lineOf(token) != lineOf(*before))
        text +=
            "\n" + indentation.str() + std::string(std::max(columnOf(token), margin) - margin, ' ');
      else if (token.hasLeadingSpace())
        text += ' ';
    }
    int parameter =
        token.getIdentifierInfo() ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
    if (parameter >= 0 && stringified)
      text += '"' + clang::Lexer::Stringify(arguments[parameter]) + '"';
    else if (parameter >= 0)
      text += arguments[parameter];
    else if (token.isNot(tok::hash))
      text += preprocessor.getSpelling(token);
  }
  return text;
}

std::string kerf::expandMacroUse(ParsedFile &file, const SourceMap &map, Span use, bool fully) {
  clang::Preprocessor &preprocessor = file.preprocessor();
  ArrayRef<Token> tokens = tokensOf(file, map, use);
  StringRef written = map.text(use);
  if (tokens.empty())
    return written.str();
  StringRef name = written.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  SourceLocation location =
      preprocessor.getSourceManager().getExpansionLoc(tokens[0].getLocation());
  const clang::MacroInfo *macro =
      preprocessor.getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(name), location)
          .getMacroInfo();
  if (!fully && macro && !macro->tokens_empty()) {
    StringRef before = map.files[use.file].text.take_front(use.begin);
    StringRef line = before.substr(before.rfind('\n') + 1);
    std::string text = substitute(
        *macro, splitArguments(written, macro->getNumParams(), preprocessor.getLangOpts()),
        line.take_while(llvm::isSpace), preprocessor);
    // A macro that is only another's name is followed by that one's arguments.
    return macro->isObjectLike() ? text + written.drop_front(name.size()).str() : text;
  }
  std::string text;
  for (const Token &token : tokens)
    if (!token.isAnnotation())
      text += (text.empty() ? "" : " ") + preprocessor.getSpelling(token);
  return text;
}

bool kerf::haveSameTokens(ParsedFile &left, ParsedFile &right) {
  return llvm::equal(left.tokens(), right.tokens(), [&](const Token &a, const Token &b) {
    if (a.getKind() != b.getKind() || a.isAnnotation())
      return a.getKind() == b.getKind();
    // `__LINE__` changes when a macro above it grows, as it does with any edit.
    bool isComputed = a.getLocation().isMacroID() && a.is(tok::numeric_constant) &&
                      left.context().getSourceManager().isWrittenInScratchSpace(
                          left.context().getSourceManager().getSpellingLoc(a.getLocation())) &&
                      b.getLocation().isMacroID();
    return isComputed || left.preprocessor().getSpelling(a) == right.preprocessor().getSpelling(b);
  });
}
