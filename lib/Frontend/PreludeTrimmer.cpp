#include "PreludeTrimmer.h"
#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/DenseMap.h"

using namespace clang;

namespace kerf {
namespace {

/// Clang and the token filter use these although the file does not name them.
constexpr StringRef implicitlyUsed[] = {"initializer_list", "__cudaPushCallConfiguration",
                                        "__msl_load", "__msl_widen"};

struct Declaration {
  ArrayRef<Token> tokens;
  /// Null unless it declares a single function or class with a plain name.
  const IdentifierInfo *name = nullptr;
  bool isNeeded = false;
};

/// Reads the declaration at the start of `tokens`. The opening of a namespace or of `extern "C"`
/// counts as one, and so does its closing brace. This need only understand kerf's own preludes.
Declaration readDeclaration(ArrayRef<Token> tokens) {
  bool isScope = tokens[0].is(tok::kw_namespace) ||
                 (tokens[0].is(tok::kw_extern) && tokens[1].is(tok::string_literal));
  const IdentifierInfo *name = nullptr;
  bool isFunction = false, nameIsSettled = false;
  int depth = 0, angles = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Token &token = tokens[index];
    depth += token.is(tok::l_paren) + token.is(tok::l_brace);
    depth -= token.is(tok::r_paren) + token.is(tok::r_brace);
    if (depth < 0 || (isScope && token.is(tok::l_brace)) ||
        (depth == 0 && (token.is(tok::semi) || (isFunction && token.is(tok::r_brace)))))
      return {tokens.take_front(index + 1), name};
    if (depth > 0)
      continue;
    if (nameIsSettled) {
      if (isFunction && token.is(tok::comma))
        name = nullptr;
      continue;
    }
    angles += token.is(tok::less) - token.is(tok::greater) - 2 * token.is(tok::greatergreater);
    if (angles > 0)
      continue;
    if (token.isOneOf(tok::kw_typedef, tok::kw_using, tok::kw_operator, tok::kw_enum, tok::equal)) {
      nameIsSettled = true;
      isFunction = token.is(tok::kw_operator);
    } else if (token.isOneOf(tok::kw_struct, tok::kw_class)) {
      nameIsSettled = true;
      if (tokens[index + 1].is(tok::identifier))
        name = tokens[index + 1].getIdentifierInfo();
    } else if (token.is(tok::identifier) && tokens[index + 1].is(tok::l_paren)) {
      nameIsSettled = isFunction = true;
      name = token.getIdentifierInfo();
    }
  }
  return {tokens};
}

} // namespace

std::vector<Token> trimPrelude(ArrayRef<Token> prelude, ArrayRef<Token> file) {
  std::vector<Declaration> declarations;
  for (; !prelude.empty(); prelude = prelude.drop_front(declarations.back().tokens.size()))
    declarations.push_back(readDeclaration(prelude));

  llvm::DenseMap<const IdentifierInfo *, SmallVector<Declaration *, 2>> unreached;
  std::vector<ArrayRef<Token>> pending = {file};
  auto need = [&](Declaration &declaration) {
    declaration.isNeeded = true;
    pending.push_back(declaration.tokens);
  };
  for (Declaration &declaration : declarations) {
    if (declaration.name && !llvm::is_contained(implicitlyUsed, declaration.name->getName()))
      unreached[declaration.name].push_back(&declaration);
    else
      need(declaration);
  }
  for (size_t next = 0; next < pending.size(); ++next) {
    for (const Token &token : ArrayRef(pending[next])) {
      auto found =
          token.is(tok::identifier) ? unreached.find(token.getIdentifierInfo()) : unreached.end();
      if (found == unreached.end())
        continue;
      for (Declaration *declaration : found->second)
        need(*declaration);
      unreached.erase(found);
    }
  }

  std::vector<Token> kept;
  for (const Declaration &declaration : declarations)
    if (declaration.isNeeded)
      llvm::append_range(kept, declaration.tokens);
  return kept;
}

} // namespace kerf
