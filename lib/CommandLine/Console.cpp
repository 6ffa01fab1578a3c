#include "Console.h"
#include "LineDiff.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Unicode.h"

using namespace kerf;
using namespace kerf::cli;
using llvm::sys::Process;
using Colors = llvm::raw_ostream::Colors;
using Level = Diagnostic::Level;

static constexpr size_t tabStop = 8;
/// Of a longer line, only this many bytes on either side of the caret are shown.
static constexpr size_t sourceWindow = 200;

StringRef cli::levelName(Level level) {
  static constexpr StringRef names[] = {"note", "remark", "warning", "error"};
  return names[static_cast<int>(level)];
}

static size_t widthOf(StringRef shown) {
  return std::max(llvm::sys::unicode::columnWidthUTF8(shown), 0);
}

std::string cli::printable(StringRef text) {
  std::string shown;
  for (const llvm::UTF8 *next = text.bytes_begin(); next != text.bytes_end();) {
    const llvm::UTF8 *start = next;
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) !=
        llvm::conversionOK) {
      shown += "<" + llvm::utohexstr(*start, false, 2) + ">";
      next = start + 1;
    } else if (code == '\t') {
      shown.append(tabStop - widthOf(shown) % tabStop, ' ');
    } else if (llvm::sys::unicode::isPrintable(static_cast<int>(code))) {
      shown.append(start, next);
    } else {
      shown += "<U+" + llvm::utohexstr(code, false, code > 0xFFFF ? 0 : 4) + ">";
    }
  }
  return shown;
}

Console::Console(std::optional<bool> color) : stream(llvm::errs()) {
  bool allowed = Process::GetEnv("NO_COLOR").value_or("").empty();
  stream.enable_colors(color.value_or(allowed && Process::StandardErrHasColors()));
  colorsOutput = color.value_or(allowed && Process::StandardOutHasColors());
}

void Console::showLevel(Level level) {
  static constexpr Colors colors[] = {Colors::CYAN, Colors::BLUE, Colors::MAGENTA, Colors::RED};
  stream.changeColor(colors[static_cast<int>(level)], true) << levelName(level) << ": ";
  stream.resetColor();
}

void Console::showSource(StringRef line, unsigned column) {
  size_t caret = std::min<size_t>(column ? column - 1 : 0, line.size());
  size_t begin = caret - std::min(caret, sourceWindow);
  size_t end = std::min(line.size(), caret + sourceWindow);
  std::string before = (begin ? "..." : "") + line.slice(begin, caret).str();
  stream << printable(before + line.slice(caret, end).str())
         << (end < line.size() ? "...\n" : "\n");
  if (column == 0)
    return;
  stream.indent(widthOf(printable(before))).changeColor(Colors::GREEN, true) << '^';
  stream.resetColor() << '\n';
}

void Console::show(const Diagnostic &diagnostic) {
  clearProgress();
  stream.changeColor(Colors::SAVEDCOLOR, true) << printable(diagnostic.file);
  if (diagnostic.line)
    stream << ':' << diagnostic.line << ':' << std::max(diagnostic.column, 1U);
  stream << ": ";
  showLevel(diagnostic.level);
  if (diagnostic.level != Level::Note)
    stream.changeColor(Colors::SAVEDCOLOR, true);
  llvm::ListSeparator lineBreak("\n");
  for (StringRef line : llvm::split(diagnostic.message, '\n'))
    stream << lineBreak << printable(line);
  if (!diagnostic.name.empty())
    stream << " [" << diagnostic.name << ']';
  stream.resetColor() << '\n';
  if (!diagnostic.source.empty())
    showSource(diagnostic.source, diagnostic.column);
  for (const Diagnostic &note : diagnostic.notes)
    show(note);
}

void Console::showFailure(StringRef message) {
  show({Level::Error, "", printable(message), "kerf"});
}

void Console::showProgress(size_t number, size_t total, StringRef file) {
  if (!stream.is_displayed() || !Process::StandardErrHasColors())
    return;
  clearProgress();
  // A line that wraps could not be erased.
  constexpr size_t nameWidth = 60;
  stream << '[' << number << '/' << total << "] " << printable(file.take_back(nameWidth));
  hasProgress = true;
}

void Console::clearProgress() {
  if (std::exchange(hasProgress, false))
    stream << "\r\033[K";
}

void Console::showSummary(ArrayRef<Job> jobs) {
  auto counted = [](size_t count, StringRef noun) {
    return (Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
  };
  std::map<std::string, size_t> verdicts;
  size_t kernels = 0, failed = 0;
  for (const Job &job : jobs) {
    failed += !job.failure.empty() || job.result.hasErrors();
    kernels += job.result.kernels.size();
    for (const KernelReport &kernel : job.result.kernels)
      ++verdicts[kernel.verdict];
  }
  clearProgress();
  stream << "kerf: " << counted(jobs.size(), "file");
  if (failed)
    stream << " (" << failed << " with errors)";
  stream << ", " << counted(kernels, "kernel");
  StringRef separator = ": ";
  for (const auto &[verdict, count] : verdicts)
    stream << std::exchange(separator, ", ") << count << ' ' << verdict;
  stream << '\n';
}

std::string Console::highlightDiff(StringRef patch) const {
  static constexpr std::pair<StringRef, Colors> marks[] = {
      {"+", Colors::GREEN}, {"-", Colors::RED}, {"@@", Colors::CYAN}};
  std::string shown;
  llvm::raw_string_ostream out(shown);
  out.enable_colors(colorsOutput);
  for (StringRef line : splitLines(patch)) {
    const auto *mark = llvm::find_if(marks, [&](auto row) { return line.starts_with(row.first); });
    if (mark == std::end(marks))
      out << line;
    else
      (out.changeColor(mark->second) << line.drop_back()).resetColor() << '\n';
  }
  return shown;
}
