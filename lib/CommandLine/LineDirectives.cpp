#include "LineDirectives.h"
#include "LineDiff.h"
#include "RawTokens.h"
#include "llvm/ADT/DenseSet.h"

using namespace kerf::cli;

namespace {

struct Origin {
  const NamedText *file = nullptr;
  size_t line = 0;

  bool operator==(const Origin &) const = default;
};

/// The user's lines in the order in which the output has them.
struct Sources {
  ArrayRef<NamedText> headers;
  llvm::DenseSet<StringRef> outputLines;
  llvm::DenseSet<const NamedText *> inlined;
  std::vector<StringRef> lines;
  std::vector<Origin> origins;

  const NamedText *inlinedAt(StringRef line);
  void add(const NamedText &file);
};

} // namespace

/// Without indentation, which a repair changes when it wraps statements.
static std::vector<StringRef> trimmedLines(StringRef text) {
  std::vector<StringRef> lines = splitLines(text);
  for (StringRef &line : lines)
    line = line.trim();
  return lines;
}

/// What follows the `#` of a directive; empty for any other line.
static StringRef directiveOf(StringRef line) { return line.consume_front("#") ? line.ltrim() : ""; }

/// A header was inlined if its `#include` is gone from the output.
const NamedText *Sources::inlinedAt(StringRef line) {
  StringRef name = directiveOf(line);
  if (!name.consume_front("include") || outputLines.contains(line))
    return nullptr;
  name = name.ltrim(" \t\"<").take_until([](char c) { return c == '"' || c == '>'; });
  for (const NamedText &header : headers)
    if ((header.path == name || StringRef(header.path).ends_with(("/" + name).str())) &&
        inlined.insert(&header).second)
      return &header;
  return nullptr;
}

void Sources::add(const NamedText &file) {
  size_t number = 0;
  for (StringRef line : trimmedLines(file.text)) {
    ++number;
    if (const NamedText *header = inlinedAt(line)) {
      add(*header);
    } else {
      lines.push_back(line);
      origins.push_back({&file, number});
    }
  }
}

/// The origin of each of `lines`, with no file for those that replace nothing.
static std::vector<Origin> traceLines(ArrayRef<StringRef> lines, const Sources &sources) {
  std::vector<Origin> origins;
  size_t next = 0;
  for (const Change &change : diffLines(sources.lines, lines)) {
    for (; next < change.oldBegin; ++next)
      origins.push_back(sources.origins[next]);
    // Helpers come before the line that they serve, so the ends of a change correspond.
    size_t removed = change.oldEnd - change.oldBegin;
    for (size_t left = change.newEnd - change.newBegin; left > 0; --left)
      origins.push_back(removed ? sources.origins[change.oldEnd - std::min(left, removed)]
                                : Origin());
    next = change.oldEnd;
  }
  llvm::append_range(origins, ArrayRef(sources.origins).drop_front(next));
  return origins;
}

std::string kerf::cli::addLineDirectives(const NamedText &output, const NamedText &source,
                                         ArrayRef<NamedText> headers) {
  std::vector<StringRef> lines = trimmedLines(output.text);
  Sources sources{headers, {lines.begin(), lines.end()}};
  sources.add(source);

  // No directive can stand inside a comment or a raw string, or after a backslash.
  llvm::DenseSet<const char *> lineStarts;
  forEachRawToken(output.text, [&](StringRef token, bool startsLine) {
    if (startsLine)
      lineStarts.insert(token.begin());
  });

  std::string marked;
  llvm::raw_string_ostream stream(marked);
  Origin current;
  size_t written = 0;
  for (auto [whole, line, traced] :
       llvm::zip_equal(splitLines(output.text), lines, traceLines(lines, sources))) {
    Origin wanted = traced.file ? traced : Origin{&output, written + 1};
    if (wanted != current && lineStarts.contains(line.begin())) {
      ++written;
      current = traced.file ? traced : Origin{&output, written + 1};
      stream << "#line " << current.line << " \"";
      stream.write_escaped(current.file->path) << "\"\n";
    }
    stream << whole;
    ++written;
    ++current.line;
    // The directives in a branch that `#if` skips have no effect.
    if (directiveOf(line).starts_with("el") || directiveOf(line).starts_with("endif"))
      current = {};
  }
  return marked;
}
