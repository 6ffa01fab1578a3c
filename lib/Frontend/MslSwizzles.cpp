#include "MslSwizzles.h"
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

} // namespace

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
