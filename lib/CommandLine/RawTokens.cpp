#include "RawTokens.h"
#include "clang/Lex/Lexer.h"

void kerf::cli::forEachRawToken(const std::string &text,
                                llvm::function_ref<void(llvm::StringRef, bool)> visit) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token))
    visit({lexer.getBufferLocation() - token.getLength(), token.getLength()},
          token.isAtStartOfLine());
}
