#include "MslTokenFilter.h"
#include "MslSwizzles.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace kerf::msl {
namespace {

enum class Keyword { Space, Stage, Coherent, Swizzles };

struct KeywordEntry {
  StringRef name;
  Keyword kind;
  AddressSpace space = Thread;
};

constexpr KeywordEntry keywordTable[] = {
    {"thread", Keyword::Space, Thread},
    {"device", Keyword::Space, Device},
    {"constant", Keyword::Space, Constant},
    {"threadgroup", Keyword::Space, Threadgroup},
    {"threadgroup_imageblock", Keyword::Space, Threadgroup},
    {"kernel", Keyword::Stage},
    {"vertex", Keyword::Stage},
    {"fragment", Keyword::Stage},
    {"coherent", Keyword::Coherent},
    {"__msl_swizzles", Keyword::Swizzles},
};

/// These keep their meaning in C++.
constexpr StringRef standardAttributes[] = {"clang",     "deprecated", "fallthrough",
                                            "gnu",       "likely",     "maybe_unused",
                                            "nodiscard", "noreturn",   "unlikely"};

/// The arguments of these are words of their own, not expressions. They become strings.
constexpr StringRef attributesOfWords[] = {"access", "depth", "intersection", "patch", "user"};

StringRef nameOf(const Token &token) {
  return !token.isAnnotation() && token.getIdentifierInfo() ? token.getIdentifierInfo()->getName()
                                                            : "";
}

class TokenFilter {
public:
  TokenFilter(ArrayRef<Token> input, Preprocessor &preprocessor, const Wrappers &wrappers)
      : input(input), preprocessor(preprocessor) {
    for (const KeywordEntry &entry : keywordTable)
      keywords[preprocessor.getIdentifierInfo(entry.name)] = &entry;
    // Of wrappers that begin together, the longest opens first.
    for (const Wrapper &wrapper : llvm::reverse(wrappers)) {
      opening[wrapper.first].push_back(wrapper.function);
      ++closing[wrapper.last];
    }
  }

  std::vector<Token> run() {
    output.reserve(input.size() * 5 / 4);
    for (; position < input.size(); ++position) {
      if (input[position].isAnnotation()) {
        output.push_back(input[position]);
        continue;
      }
      SourceLocation location = here = input[position].getLocation();
      trackContext();
      if (!opening.empty())
        for (StringRef function : opening.lookup(location))
          addCall(function);
      translate();
      if (!closing.empty())
        for (unsigned count = closing.lookup(location); count; --count)
          add(tok::r_paren);
    }
    return std::move(output);
  }

private:
  /// Past the end there are only more end-of-file tokens.
  const Token &at(size_t index) const { return input[std::min(index, input.size() - 1)]; }

  /// The index of the bracket that closes the one at `index`, or of the end of the file.
  size_t closer(size_t index) const {
    for (int depth = 0; at(index).isNot(tok::eof); ++index) {
      depth += at(index).isOneOf(tok::l_paren, tok::l_square);
      depth -= at(index).isOneOf(tok::r_paren, tok::r_square);
      if (depth == 0)
        break;
    }
    return index;
  }

  Token &add(tok::TokenKind kind) {
    Token &token = output.emplace_back();
    token.startToken();
    token.setKind(kind);
    token.setLocation(here);
    token.setLength(1);
    return token;
  }
  void add(std::initializer_list<tok::TokenKind> kinds) {
    for (tok::TokenKind kind : kinds)
      add(kind);
  }
  void addWord(StringRef word) {
    IdentifierInfo *identifier = preprocessor.getIdentifierInfo(word);
    add(identifier->getTokenID()).setIdentifierInfo(identifier);
  }
  void addLiteral(tok::TokenKind kind, const Twine &spelling) {
    Token &token = add(kind);
    preprocessor.CreateString(spelling.str(), token);
    token.setLocation(here);
  }
  void addCall(StringRef function) {
    addWord(function);
    add(tok::l_paren);
  }
  void addGnuAttribute(llvm::function_ref<void()> addContents) {
    addCall("__attribute__");
    add(tok::l_paren);
    addContents();
    add({tok::r_paren, tok::r_paren});
  }
  void addGnuAttribute(const Twine &name) {
    addGnuAttribute([&] { addWord(name.str()); });
  }

  void trackContext() {
    const Token &token = at(position);
    if (methodSpace && token.isOneOf(tok::l_brace, tok::colon, tok::semi, tok::equal))
      addGnuAttribute(methodAttributePrefix + Twine(unsigned(std::exchange(methodSpace, Thread))));
    if (token.isOneOf(tok::l_paren, tok::l_brace))
      brackets.push_back(token.getKind());
    else if (token.isOneOf(tok::r_paren, tok::r_brace) && !brackets.empty())
      brackets.pop_back();
    if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::star, tok::amp))
      declaresConstant = false;
  }
  bool inParentheses() const { return !brackets.empty() && brackets.back() == tok::l_paren; }

  void translate() {
    const Token &token = at(position);
    if (position == arrayParameter)
      return decayArrayParameter();
    if (token.is(tok::numeric_constant))
      return translateNumber();
    if (token.is(tok::l_square) && at(position + 1).is(tok::l_square))
      return translateAttributeList();
    const KeywordEntry *keyword =
        token.is(tok::identifier) ? keywords.lookup(token.getIdentifierInfo()) : nullptr;
    if (!keyword)
      return output.push_back(token);
    switch (keyword->kind) {
    case Keyword::Space:
      return translateAddressSpace(keyword->space);
    case Keyword::Stage:
      addGnuAttribute([&] { addAnnotation(keyword->name, {}); });
      return addGnuAttribute(qualifierAttribute);
    case Keyword::Coherent:
      return translateCoherent();
    case Keyword::Swizzles:
      // The prelude writes `__msl_swizzles(N);` in the vector of N components.
      llvm::append_range(
          output, declareSwizzles(input, *at(position + 2).getLiteralData() - '0', preprocessor));
      position += 4;
      return;
    }
  }

  void translateCoherent() {
    const Token &next = at(position + 1);
    if (next.is(tok::l_paren) && at(position + 3).is(tok::r_paren))
      position += 3;
    else if (next.isNot(tok::identifier) && next.isNot(tok::kw_const))
      return output.push_back(at(position));
    addGnuAttribute(qualifierAttribute);
  }

  void translateNumber() {
    SmallString<32> buffer;
    StringRef text = preprocessor.getSpelling(at(position), buffer);
    bool isHex = text.starts_with_insensitive("0x");
    if (text.find_first_of(isHex ? "pP" : ".eE") == StringRef::npos) {
      // `1h` is accepted as a half.
      if (!isHex && text.consume_back_insensitive("h"))
        return addLiteral(tok::numeric_constant, text + ".f16");
      return output.push_back(at(position));
    }
    if (text.consume_back_insensitive("h"))
      return addLiteral(tok::numeric_constant, text + "f16");
    if (text.consume_back_insensitive("bf")) {
      add({tok::l_paren, tok::l_paren});
      addWord("__bf16");
      add(tok::r_paren);
      addLiteral(tok::numeric_constant, text + "f");
      add(tok::r_paren);
      return;
    }
    if (llvm::isDigit(text.back()) || text.back() == '.')
      return addLiteral(tok::numeric_constant, text + "f");
    output.push_back(at(position));
  }

  /// Whether the qualifier trails a parameter list, as in `f() const device {`.
  bool qualifiesMethod() const {
    size_t before = position, after = position + 1;
    while (before && at(before - 1).isOneOf(tok::kw_const, tok::kw_volatile))
      --before;
    while (at(after).isOneOf(tok::kw_const, tok::kw_volatile))
      ++after;
    return before && at(before - 1).is(tok::r_paren) &&
           at(after).isOneOf(tok::l_brace, tok::colon, tok::semi, tok::equal, tok::arrow, tok::amp,
                             tok::ampamp, tok::kw_noexcept);
  }

  void translateAddressSpace(AddressSpace space) {
    if (qualifiesMethod()) {
      methodSpace = space;
      return;
    }
    if (space == Constant) {
      addWord("const");
      declaresConstant = true;
    }
    if (space != Thread) {
      addGnuAttribute([&] {
        addCall("address_space");
        addLiteral(tok::numeric_constant, Twine(unsigned(space)));
        add(tok::r_paren);
      });
      if (inParentheses())
        findArrayParameter();
    }
    addGnuAttribute(qualifierAttribute);
  }

  /// Clang refuses `device T a[2]` as a parameter, so it is passed on as `device T (*a)`.
  void findArrayParameter() {
    size_t index = position + 1;
    for (int angles = 0; !at(index).isOneOf(tok::eof, tok::semi); ++index) {
      const Token &token = at(index);
      if (angles <= 0 &&
          token.isOneOf(tok::comma, tok::l_paren, tok::r_paren, tok::l_square, tok::star, tok::amp))
        break;
      angles += token.is(tok::less) - token.is(tok::greater) - 2 * token.is(tok::greatergreater);
    }
    if (at(index).is(tok::l_square) && at(index + 1).isNot(tok::l_square) &&
        at(index - 1).is(tok::identifier) && at(closer(index)).is(tok::r_square))
      arrayParameter = index - 1;
  }

  void decayArrayParameter() {
    add({tok::l_paren, tok::star});
    output.push_back(at(position));
    position = closer(position + 1);
    here = at(position).getLocation();
    add(tok::r_paren);
  }

  bool declaresFunctionConstant(StringRef attribute) const {
    return attribute == "function_constant" && declaresConstant && !inParentheses();
  }

  void addAnnotation(StringRef name, ArrayRef<Token> arguments) {
    addCall("annotate");
    addLiteral(tok::string_literal, "\"msl." + name + "\"");
    if (!arguments.empty())
      add(tok::comma);
    // On a parameter or member it names a condition whose value is not known until run time.
    bool isCondition = name == "function_constant" && !declaresFunctionConstant(name);
    if (isCondition)
      addCall("sizeof");
    for (const Token &token : arguments) {
      if (!nameOf(token).empty() && llvm::is_contained(attributesOfWords, name))
        addLiteral(tok::string_literal, "\"" + nameOf(token) + "\"");
      else
        output.push_back(token);
    }
    if (isCondition)
      add(tok::r_paren);
    add(tok::r_paren);
  }

  void translateAttributeList() {
    size_t end = closer(position + 1);
    // A hint such as `[[unroll]]` is none of MSL's, and Clang passes over it.
    bool isOnStatement =
        at(end + 2).isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_if, tok::kw_switch);
    if (at(end + 1).isNot(tok::r_square) || nameOf(at(position + 2)).empty() || isOnStatement ||
        llvm::is_contained(standardAttributes, nameOf(at(position + 2))))
      return output.push_back(at(position));
    // Only the C++ syntax may stand between a name and its array bounds.
    bool beforeBounds = at(end + 2).is(tok::l_square) && at(end + 3).isNot(tok::l_square);
    if (beforeBounds) {
      add({tok::l_square, tok::l_square});
    } else {
      addCall("__attribute__");
      add(tok::l_paren);
      addWord(qualifierAttribute);
    }
    for (size_t index = position + 2; index < end; ++index) {
      StringRef name = nameOf(at(index));
      if (name.empty() || at(index + 1).is(tok::coloncolon))
        continue;
      here = at(index).getLocation();
      ArrayRef<Token> arguments;
      if (at(index + 1).is(tok::l_paren)) {
        size_t first = index + 2;
        index = closer(index + 1);
        arguments = input.slice(first, index - first);
      }
      add(tok::comma);
      if (beforeBounds) {
        addWord("clang");
        add(tok::coloncolon);
      }
      addAnnotation(name, arguments);
      if (declaresFunctionConstant(name)) {
        add(tok::comma);
        addWord(functionConstantAttribute);
      }
    }
    for (size_t index : {end, end + 1}) {
      here = at(index).getLocation();
      add(beforeBounds ? tok::r_square : tok::r_paren);
    }
    position = end + 1;
  }

  ArrayRef<Token> input;
  Preprocessor &preprocessor;
  llvm::SmallDenseMap<const IdentifierInfo *, const KeywordEntry *, 32> keywords;
  llvm::DenseMap<SourceLocation, SmallVector<StringRef, 1>> opening;
  llvm::DenseMap<SourceLocation, unsigned> closing;

  std::vector<Token> output;
  size_t position = 0;
  /// The location of the tokens being added.
  SourceLocation here;
  SmallVector<tok::TokenKind> brackets;
  /// Waits for the end of the method's declarator, where an attribute may stand.
  AddressSpace methodSpace = Thread;
  size_t arrayParameter = SIZE_MAX;
  bool declaresConstant = false;
};

} // namespace

std::vector<Token> filterTokens(ArrayRef<Token> tokens, Preprocessor &preprocessor,
                                const Wrappers &wrappers) {
  return TokenFilter(tokens, preprocessor, wrappers).run();
}

} // namespace kerf::msl
