#include "SavedText.h"
#include "LineDiff.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/JSON.h"

using namespace kerf::cli;

static constexpr StringRef utf8Mark = "\xEF\xBB\xBF";
static constexpr StringRef littleEndianMark = "\xFF\xFE";
static constexpr StringRef bigEndianMark = "\xFE\xFF";

static StringRef contentOf(StringRef line) { return line.rtrim("\r\n"); }
static StringRef endOf(StringRef line) { return line.drop_front(contentOf(line).size()); }

static std::string fromLatin1(StringRef bytes) {
  std::vector<llvm::UTF16> units(bytes.bytes_begin(), bytes.bytes_end());
  std::string text;
  llvm::convertUTF16ToUTF8String(units, text);
  return text;
}

static llvm::SmallVector<llvm::UTF16> toUTF16(StringRef text) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text),
                                 units);
  return units;
}

/// Text that Latin-1 cannot hold stays UTF-8.
static std::string toLatin1(StringRef text) {
  llvm::SmallVector<llvm::UTF16> units = toUTF16(text);
  bool fits = llvm::all_of(units, [](llvm::UTF16 unit) { return unit <= 0xFF; });
  return fits ? std::string(units.begin(), units.end()) : text.str();
}

Expected<SavedText> SavedText::decode(std::string bytes) {
  SavedText file;
  file.saved = std::move(bytes);
  StringRef rest = file.saved;
  for (StringRef mark : {utf8Mark, littleEndianMark, bigEndianMark})
    if (rest.starts_with(mark))
      file.byteOrderMark = mark;
  std::string converted;
  if (file.byteOrderMark.empty() || file.byteOrderMark == utf8Mark)
    rest.consume_front(utf8Mark);
  else if (rest.size() % 2 == 0 &&
           llvm::convertUTF16ToUTF8String(ArrayRef(rest.data(), rest.size()), converted))
    rest = converted;
  else
    return failure("the file starts as UTF-16 but is damaged; save it as UTF-8");
  if (rest.contains('\0'))
    return failure("the file has null bytes, so it is not text, or is UTF-32, or UTF-16 without a "
                   "byte-order mark; save it as UTF-8");

  bool hasUTF8 = !file.byteOrderMark.empty();
  while (!rest.empty()) {
    StringRef content = rest.take_front(rest.find_first_of("\r\n"));
    bool endsInCRLF = rest.drop_front(content.size()).starts_with("\r\n");
    StringRef line = rest.take_front(content.size() + (endsInCRLF ? 2 : 1));
    bool isUTF8 = llvm::json::isUTF8(content);
    hasUTF8 |= isUTF8 && !llvm::isASCII(content);
    file.isLatin1 |= !isUTF8;
    file.decoded += isUTF8 ? content.str() : fromLatin1(content);
    if (line.size() > content.size())
      file.decoded += '\n';
    file.lines.push_back(line.str());
    rest = rest.drop_front(line.size());
  }
  file.isLatin1 &= !hasUTF8;
  return file;
}

std::string SavedText::encode(StringRef edited) const {
  if (saved == decoded)
    return edited.str();
  auto endNear = [&](size_t index) -> StringRef {
    for (const std::string &line : llvm::reverse(ArrayRef(lines).take_front(index + 1)))
      if (!endOf(line).empty())
        return endOf(line);
    return "\n";
  };
  std::vector<StringRef> after = splitLines(edited);
  std::string body;
  size_t next = 0;
  auto keepUpTo = [&](size_t end) {
    for (; next < end; ++next)
      body += lines[next];
  };
  for (const Change &change : diffLines(splitLines(decoded), after)) {
    keepUpTo(change.oldBegin);
    for (size_t index = change.newBegin; index < change.newEnd; ++index) {
      StringRef content = contentOf(after[index]);
      body += isLatin1 ? toLatin1(content) : content.str();
      if (after[index].ends_with("\n"))
        body += endNear(next);
      if (next + 1 < change.oldEnd)
        ++next;
    }
    next = change.oldEnd;
  }
  keepUpTo(lines.size());

  std::string bytes = byteOrderMark.str();
  if (byteOrderMark.empty() || byteOrderMark == utf8Mark)
    return bytes + body;
  llvm::raw_string_ostream stream(bytes);
  auto order = byteOrderMark == bigEndianMark ? llvm::endianness::big : llvm::endianness::little;
  for (llvm::UTF16 unit : toUTF16(body))
    llvm::support::endian::write(stream, unit, order);
  return bytes;
}
