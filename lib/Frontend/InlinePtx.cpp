#include "InlinePtx.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Lex/LiteralSupport.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using llvm::formatv;

namespace kerf {
namespace {

/// The type of a register. An integer is kept unsigned, and a predicate has one bit.
struct Kind {
  unsigned bits = 0;
  bool isFloat = false, isSigned = false;

  /// From a word such as `s32`; with no bits for any other.
  static Kind named(StringRef word) {
    if (word == "pred")
      return {1};
    unsigned bits = 0;
    if (word.empty() || !StringRef("busf").contains(word[0]) ||
        word.drop_front().getAsInteger(10, bits) ||
        !llvm::is_contained({8U, 16U, 32U, 64U}, bits) || (word[0] == 'f' && bits != 32))
      return {};
    return {bits, word[0] == 'f', word[0] == 's'};
  }

  std::string spelling() const {
    if (isFloat || bits == 1)
      return isFloat ? "float" : "bool";
    return std::string(isSigned ? "signed " : "unsigned ") + (bits == 8    ? "char"
                                                              : bits == 16 ? "short"
                                                              : bits == 32 ? "int"
                                                                           : "long long");
  }
};

struct Operand {
  std::string constraint;
  ArrayRef<Token> expression;
};

struct Statement {
  std::string text;
  SmallVector<Operand> operands;
};

/// `tokens` are those between the parentheses.
std::optional<Statement> split(ArrayRef<Token> tokens, Preprocessor &preprocessor) {
  auto takeString = [&]() -> std::optional<std::string> {
    ArrayRef<Token> pieces =
        tokens.take_while([](const Token &t) { return t.is(tok::string_literal); });
    tokens = tokens.drop_front(pieces.size());
    return pieces.empty()
               ? std::nullopt
               : std::optional(StringLiteralParser(pieces, preprocessor).GetString().str());
  };
  Statement statement{takeString().value_or("")};
  while (!tokens.empty()) {
    if (!tokens.consume_front().isOneOf(tok::colon, tok::coloncolon, tok::comma))
      return std::nullopt;
    std::optional<std::string> constraint = takeString();
    if (!constraint || tokens.empty() || tokens.front().isNot(tok::l_paren))
      continue;
    size_t end = 1;
    for (int depth = 1; depth > 0; ++end)
      depth += tokens[end].is(tok::l_paren) - tokens[end].is(tok::r_paren);
    statement.operands.push_back({*constraint, tokens.take_front(end)});
    tokens = tokens.drop_front(end);
  }
  return statement;
}

/// Whether the expression has an increment, an assignment, or what looks like a call.
bool mayHaveSideEffects(ArrayRef<Token> expression) {
  unsigned casts = 0, instances = 0;
  for (auto [token, next] : llvm::zip(expression, expression.drop_front())) {
    if (token.isOneOf(tok::plusplus, tok::minusminus) ||
        getBinOpPrecedence(token.getKind(), true, true) == prec::Assignment ||
        (token.is(tok::identifier) && next.is(tok::l_paren)))
      return true;
    casts += token.isOneOf(tok::kw_reinterpret_cast, tok::kw_static_cast, tok::kw_const_cast);
    instances += token.isOneOf(tok::greater, tok::greatergreater) && next.is(tok::l_paren);
  }
  return instances > casts;
}

/// Writes C++ in which `@N` stands for the expression of an operand.
class Writer {
public:
  Writer(const Statement &statement, const IdentifierTable &names)
      : statement(statement), names(names) {}

  std::optional<std::string> run() {
    std::string stores;
    for (auto [index, operand] : llvm::enumerate(statement.operands))
      declareOperand(index, operand, stores);
    std::string text;
    for (StringRef line : llvm::split(statement.text, '\n'))
      text += line.split("//").first.str() + " ";
    StringRef rest = text;
    isSound &= rest.contains(';');
    while (isSound && !(rest = rest.ltrim("{} \t\r")).empty()) {
      auto [first, others] = rest.split(';');
      instruction(first);
      rest = others;
    }
    if (hasCarry)
      code.insert(0, "bool kerf_carry = false;");
    return isSound ? std::optional("{" + code + stores + "}") : std::nullopt;
  }

private:
  struct Value {
    std::string text;
    /// It has no bits for a whole number.
    Kind kind;
  };

  /// Gives up on the statement.
  Value fail() {
    isSound = false;
    return {};
  }

  void declareOperand(size_t index, const Operand &operand, std::string &stores) {
    StringRef constraint = operand.constraint;
    bool isOutput = constraint.starts_with("=") || constraint.starts_with("+");
    Kind kind = Kind::named(llvm::StringSwitch<StringRef>(constraint.ltrim("=+&"))
                                .Case("h", "b16")
                                .Case("r", "b32")
                                .Case("l", "b64")
                                .Case("f", "f32")
                                .Default(""));
    std::string name = "%" + std::to_string(index), variable = formatv("kerf_r{0}", index);
    std::string given = "@" + std::to_string(index);
    registers[name] = {constraint == "n" ? given : variable, kind};
    if (constraint == "n")
      return;
    // nvcc evaluates twice an operand that is both read and written.
    isSound &=
        kind.bits > 0 && !(constraint.starts_with("+") && mayHaveSideEffects(operand.expression));
    // A place that is more than a name in parentheses is found once, before any instruction.
    if (isOutput && operand.expression.size() > 3) {
      code += formatv("auto &kerf_place{0} = {1};", index, given);
      given = formatv("kerf_place{0}", index);
    }
    if (!isOutput && kind.bits == 64 && isOnlyAnAddress(name))
      code += formatv("auto {0} = {1};", variable, given);
    else if (constraint.starts_with("="))
      code += formatv("{0} {1} = 0;", kind.spelling(), variable);
    else
      code += formatv("{0} {1} = ({0}){2};", kind.spelling(), variable, given);
    if (isOutput)
      stores += formatv("{0} = (__remove_cvref(decltype({0}))){1};", given, variable);
  }

  /// Such an operand stays a pointer, so that its accesses can be followed.
  bool isOnlyAnAddress(StringRef name) const {
    StringRef text = statement.text;
    for (size_t at = text.find(name); at != StringRef::npos; at = text.find(name, at + 1))
      if (text.substr(at + name.size()).take_while(llvm::isDigit).empty() &&
          !text.take_front(at).rtrim().ends_with("["))
        return false;
    return true;
  }

  Value value(StringRef text) {
    text = text.trim();
    if (text.starts_with("%%"))
      text = text.drop_front();
    if (auto known = registers.find(text); known != registers.end())
      return known->second;
    if (text.consume_front("%"))
      return {function("read_" + llvm::join(llvm::split(text, '.'), "_")) + "()", {32}};
    uint64_t number = 0;
    if (text.consume_front_insensitive("0f"))
      return text.getAsInteger(16, number)
                 ? fail()
                 : Value{formatv("__uint_as_float({0}u)", number), {32, true}};
    if (double real = 0; text.contains('.'))
      return text.getAsDouble(real) ? fail() : Value{formatv("(float){0}f", text), {32, true}};
    // The table of `lop3` is often written as a formula in bytes.
    static const llvm::Regex formula(
        "^([(~ ]*0[xX][0-9a-fA-F]{1,2}[) ]*[&|^])+[(~ ]*0[xX][0-9a-fA-F]{1,2}[) ]*$");
    if (formula.match(text) && text.count('(') == text.count(')'))
      return {"(" + text.str() + ")"};
    StringRef sign = text.consume_front("-") ? "-" : "";
    if (text.rtrim('U').getAsInteger(0, number))
      return fail();
    return {formatv("{0}{1}{2}", sign, number, number >> 31 ? "ull" : "")};
  }

  std::string function(const std::string &name) {
    isSound &= names.find("__ptx_" + name) != names.end();
    return "__ptx_" + name;
  }

  /// The bits of `from`, for a place of that kind.
  static std::string moved(const Value &from, Kind to) {
    if (from.kind.isFloat == to.isFloat)
      return from.text;
    return (to.isFloat ? "__uint_as_float(" : "__float_as_uint(") + from.text + ")";
  }

  void assign(StringRef destination, const Value &result) {
    Value place = value(destination);
    isSound &= StringRef(place.text).starts_with("kerf_");
    code += place.text + " = " + moved(result, place.kind) + ";";
  }

  static SmallVector<StringRef> partsOf(StringRef operand) {
    return llvm::to_vector(llvm::split(operand.trim("{} \t\r"), ','));
  }

  void declareRegisters(StringRef text) {
    auto [type, list] = llvm::getToken(text.ltrim(". \t"));
    Kind kind = Kind::named(type);
    kind.isSigned = false;
    SmallVector<std::string> declared;
    for (StringRef name : partsOf(list)) {
      // `t<2>` is `t0` and `t1`.
      auto [stem, suffix] = name.trim().split('<');
      uint8_t count = 0;
      if (suffix.empty())
        declared.push_back(stem.str());
      else
        isSound &= !suffix.drop_back().getAsInteger(10, count);
      for (unsigned index = 0; index < count; ++index)
        declared.push_back(stem.str() + std::to_string(index));
    }
    for (const std::string &name : declared) {
      std::string variable = formatv("kerf_r{0}", registers.size());
      isSound &= kind.bits && registers.try_emplace(name, Value{variable, kind}).second;
      code += formatv("{0} {1} = 0;", kind.spelling(), variable);
    }
  }

  void instruction(StringRef text) {
    if (text.consume_front(".reg"))
      return declareRegisters(text);
    bool isGuarded = text.consume_front("@");
    if (isGuarded) {
      StringRef negation = text.consume_front("!") ? "!" : "";
      auto [predicate, rest] = llvm::getToken(text);
      code += formatv("if ({0}{1}) {{", negation, value(predicate).text);
      text = rest.ltrim();
    }
    StringRef opcode =
        text.take_while([](char c) { return llvm::isAlnum(c) || StringRef("._:").contains(c); });
    SmallVector<StringRef> words(llvm::split(opcode, '.')), operands;
    for (text = text.drop_front(opcode.size()).trim(); !text.empty();) {
      size_t end = text.find(',', text.starts_with("{") ? text.find('}') : 0);
      operands.push_back(text.take_front(end).trim());
      text = text.substr(end).ltrim(", \t\r");
    }
    // As for the intrinsics, the result is then as exact as the other language makes it.
    if (llvm::is_contained(words, "f32"))
      llvm::erase_if(words, [](StringRef word) {
        return llvm::is_contained({"approx", "full", "rn", "ftz"}, word);
      });
    Kind kind = Kind::named(words.back());
    bool isPair = operands.size() == 2 && kind.bits;
    if (isPair && words.size() == 2 && words[0] == "mov")
      move(operands[0], operands[1], kind);
    else if (isPair && (words[0] == "ld" || words[0] == "st"))
      access(words, operands, kind);
    else if (words[0] == "bar" && operands.size() == 1 && operands[0] == "0")
      call(words, {}, kind);
    else
      call(words, operands, kind);
    code += isGuarded ? "}" : "";
  }

  void move(StringRef destination, StringRef source, Kind kind) {
    SmallVector<StringRef> targets = partsOf(destination), sources = partsOf(source);
    if (targets.size() == 1 && sources.size() == 1)
      return assign(destination, value(source));
    isSound &= targets.size() == 1 || sources.size() == 1;
    Kind whole{kind.bits}, part{kind.bits / static_cast<unsigned>(targets.size() * sources.size())};
    SmallVector<std::string> terms;
    for (auto [index, each] : llvm::enumerate(sources))
      terms.push_back(formatv("({0})({1}){2} << {3}", whole.spelling(),
                              (sources.size() == 1 ? whole : part).spelling(),
                              moved(value(each), whole), index * part.bits));
    for (auto [index, each] : llvm::enumerate(targets))
      if (each.trim() != "_")
        assign(each, targets.size() == 1 ? Value{llvm::join(terms, " | "), whole}
                                         : Value{formatv("{0} >> {1}", moved(value(source), whole),
                                                         index * part.bits),
                                                 part});
  }

  /// A plain load or store, whatever it hints to the caches.
  void access(ArrayRef<StringRef> words, ArrayRef<StringRef> operands, Kind kind) {
    for (StringRef word : words.drop_front().drop_back())
      isSound &= word.starts_with("L1::") || word.starts_with("L2::") ||
                 llvm::is_contained(
                     {"global", "weak", "nc", "ca", "cg", "cs", "lu", "wb", "v2", "v4"}, word);
    bool loads = words[0] == "ld";
    StringRef address = operands[loads ? 1 : 0];
    isSound &= address.consume_front("[") && address.consume_back("]");
    auto [base, offset] = address.split('+');
    isSound &= value(base).kind.bits == 64;
    std::string qualifier = loads ? "const " : "", pointer = value(base).text;
    if (!offset.empty())
      pointer = formatv("(({0}char *){1} + (int){2})", qualifier, pointer, value(offset).text);
    for (auto [index, each] : llvm::enumerate(partsOf(operands[loads ? 0 : 1]))) {
      std::string place =
          formatv("(({0}{1} *){2})[{3}]", qualifier, kind.spelling(), pointer, index);
      // The register with the address may be among those that are loaded.
      isSound &= !loads || each.trim() != base.trim();
      if (loads)
        assign(each, {place, kind});
      else
        code += place + " = " + moved(value(each), kind) + ";";
    }
  }

  void call(ArrayRef<StringRef> words, ArrayRef<StringRef> operands, Kind kind) {
    SmallVector<std::string> arguments;
    for (StringRef operand : llvm::drop_begin(operands, operands.empty() ? 0 : 1)) {
      Value given = value(operand);
      arguments.push_back(given.kind.bits == 1 ? given.text : moved(given, kind));
    }
    // A carry that another statement left is not known here.
    bool readsCarry = llvm::is_contained({"addc", "subc", "madc"}, words[0]);
    isSound &= hasCarry || !readsCarry;
    hasCarry |= llvm::is_contained(words, "cc");
    if (readsCarry || llvm::is_contained(words, "cc"))
      arguments.emplace_back("kerf_carry");
    std::string text = function(llvm::join(words, "_")) + "(" + llvm::join(arguments, ", ") + ")";
    if (operands.empty())
      code += text + ";";
    else
      assign(operands.front(), {text, words[0] == "setp" ? Kind{1} : kind});
  }

  const Statement &statement;
  const IdentifierTable &names;
  llvm::StringMap<Value> registers;
  std::string code;
  bool isSound = true, hasCarry = false;
};

/// The tokens of `code`, which all stand at `place` but for those of the operands.
std::vector<Token> tokensOf(const std::string &code, ArrayRef<Operand> operands,
                            SourceLocation place, Preprocessor &preprocessor) {
  Token whole;
  whole.startToken();
  whole.setKind(tok::string_literal);
  preprocessor.CreateString(code, whole);
  const char *start = whole.getLiteralData();
  Lexer lexer(whole.getLocation(), preprocessor.getLangOpts(), start, start, start + code.size());
  std::vector<Token> tokens;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.isOneOf(tok::at, tok::unknown)) {
      lexer.LexFromRawLexer(token);
      llvm::append_range(tokens, operands[std::stoul(preprocessor.getSpelling(token))].expression);
      continue;
    }
    if (token.is(tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(token);
    token.setLocation(place);
    tokens.push_back(token);
  }
  return tokens;
}

} // namespace

std::vector<Token> readInlinePtx(const Token &keyword, Preprocessor &preprocessor) {
  std::vector<Token> read = {keyword};
  do
    preprocessor.Lex(read.emplace_back());
  while (read.back().is(tok::kw_volatile));
  size_t start = read.size();
  if (read.back().isNot(tok::l_paren))
    return read;
  for (int depth = 1; depth > 0 && read.back().isNot(tok::eof);
       depth += read.back().is(tok::l_paren) - read.back().is(tok::r_paren))
    preprocessor.Lex(read.emplace_back());
  if (read.back().is(tok::eof))
    return read;
  preprocessor.Lex(read.emplace_back());
  std::optional<Statement> statement =
      read.back().is(tok::semi) ? split(ArrayRef(read).drop_front(start).drop_back(2), preprocessor)
                                : std::nullopt;
  std::optional<std::string> code =
      statement ? Writer(*statement, preprocessor.getIdentifierTable()).run() : std::nullopt;
  if (!code)
    return read;
  // Only the braces stand at the ends of the statement, where its comments are.
  std::vector<Token> tokens =
      tokensOf(*code, statement->operands, read[start - 1].getLocation(), preprocessor);
  tokens.front().setLocation(keyword.getLocation());
  tokens.back().setLocation(read.back().getLocation());
  return tokens;
}

} // namespace kerf
