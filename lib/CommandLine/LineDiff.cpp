// A patience diff: lines that occur once on each side anchor the comparison, so that the braces of
// an added function are not taken for those of the user's.

#include "LineDiff.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace kerf::cli;

namespace {

/// A line of the old text and its equal in the new.
using Match = std::pair<size_t, size_t>;

/// The most pairs of lines that the quadratic search compares.
constexpr size_t maxTableCells = size_t(1) << 24;
constexpr size_t contextLines = 3;

} // namespace

std::vector<StringRef> kerf::cli::splitLines(StringRef text) {
  std::vector<StringRef> lines;
  while (!text.empty()) {
    size_t end = text.find('\n');
    lines.push_back(text.take_front(end == StringRef::npos ? end : end + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

/// The longest run of `matches`, which ascend in the old text, that also ascends in the new.
static std::vector<Match> longestAscending(ArrayRef<Match> matches) {
  std::vector<size_t> tails, previous;
  for (auto [index, match] : llvm::enumerate(matches)) {
    auto place = llvm::partition_point(
        tails, [&](size_t tail) { return matches[tail].second < match.second; });
    previous.push_back(place == tails.begin() ? index : place[-1]);
    if (place == tails.end())
      tails.push_back(index);
    else
      *place = index;
  }
  std::vector<Match> run(tails.size());
  size_t index = tails.empty() ? 0 : tails.back();
  for (Match &match : llvm::reverse(run)) {
    match = matches[index];
    index = previous[index];
  }
  return run;
}

static std::vector<Match> matchUniqueLines(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  struct Tally {
    size_t inOld = 0, inNew = 0, newIndex = 0;
  };
  llvm::DenseMap<StringRef, Tally> tallies;
  for (StringRef line : before)
    ++tallies[line].inOld;
  for (auto [index, line] : llvm::enumerate(after)) {
    ++tallies[line].inNew;
    tallies[line].newIndex = index;
  }
  std::vector<Match> matches;
  for (auto [index, line] : llvm::enumerate(before))
    if (Tally tally = tallies[line]; tally.inOld == 1 && tally.inNew == 1)
      matches.emplace_back(index, tally.newIndex);
  return longestAscending(matches);
}

static std::vector<Match> matchCommonLines(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  size_t width = after.size() + 1;
  std::vector<unsigned> table((before.size() + 1) * width);
  auto common = [&](size_t i, size_t j) -> unsigned & { return table[i * width + j]; };
  for (size_t i = before.size(); i-- > 0;)
    for (size_t j = after.size(); j-- > 0;)
      common(i, j) = before[i] == after[j] ? common(i + 1, j + 1) + 1
                                           : std::max(common(i + 1, j), common(i, j + 1));
  std::vector<Match> matches;
  for (size_t i = 0, j = 0; i < before.size() && j < after.size();) {
    if (before[i] == after[j])
      matches.emplace_back(i++, j++);
    else if (common(i + 1, j) >= common(i, j + 1))
      ++i;
    else
      ++j;
  }
  return matches;
}

std::vector<Change> kerf::cli::diffLines(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  std::vector<Change> changes, pending = {{0, before.size(), 0, after.size()}};
  while (!pending.empty()) {
    auto [oldBegin, oldEnd, newBegin, newEnd] = pending.back();
    pending.pop_back();
    while (oldBegin < oldEnd && newBegin < newEnd && before[oldBegin] == after[newBegin])
      ++oldBegin, ++newBegin;
    while (oldBegin < oldEnd && newBegin < newEnd && before[oldEnd - 1] == after[newEnd - 1])
      --oldEnd, --newEnd;
    ArrayRef<StringRef> removed = before.slice(oldBegin, oldEnd - oldBegin);
    ArrayRef<StringRef> added = after.slice(newBegin, newEnd - newBegin);
    if (removed.empty() && added.empty())
      continue;
    std::vector<Match> anchors = matchUniqueLines(removed, added);
    if (anchors.empty() && removed.size() * added.size() <= maxTableCells)
      anchors = matchCommonLines(removed, added);
    if (anchors.empty()) {
      changes.push_back({oldBegin, oldEnd, newBegin, newEnd});
      continue;
    }
    for (auto [oldIndex, newIndex] : llvm::reverse(anchors)) {
      pending.push_back({oldBegin + oldIndex + 1, oldEnd, newBegin + newIndex + 1, newEnd});
      oldEnd = oldBegin + oldIndex;
      newEnd = newBegin + newIndex;
    }
    pending.push_back({oldBegin, oldEnd, newBegin, newEnd});
  }
  return changes;
}

static void printName(llvm::raw_ostream &stream, StringRef prefix, StringRef path) {
  if (llvm::any_of(path, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; })) {
    stream << '"' << prefix;
    stream.write_escaped(path) << "\"\n";
  } else {
    // A tab ends a name that has spaces.
    stream << prefix << path << (path.contains(' ') ? "\t\n" : "\n");
  }
}

static void printLines(llvm::raw_ostream &stream, char mark, ArrayRef<StringRef> lines,
                       size_t begin, size_t end) {
  for (StringRef line : lines.slice(begin, end - begin))
    stream << mark << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

static void printHunk(llvm::raw_ostream &stream, ArrayRef<StringRef> before,
                      ArrayRef<StringRef> after, ArrayRef<Change> changes) {
  const Change &first = changes.front(), &last = changes.back();
  size_t lead = std::min(contextLines, first.oldBegin);
  size_t trail = std::min(contextLines, before.size() - last.oldEnd);
  auto range = [](size_t begin, size_t end) {
    return std::to_string(begin + (end > begin)) + "," + std::to_string(end - begin);
  };
  stream << "@@ -" << range(first.oldBegin - lead, last.oldEnd + trail) << " +"
         << range(first.newBegin - lead, last.newEnd + trail) << " @@\n";
  size_t next = first.oldBegin - lead;
  for (const Change &change : changes) {
    printLines(stream, ' ', before, next, change.oldBegin);
    printLines(stream, '-', before, change.oldBegin, change.oldEnd);
    printLines(stream, '+', after, change.newBegin, change.newEnd);
    next = change.oldEnd;
  }
  printLines(stream, ' ', before, next, next + trail);
}

std::string kerf::cli::unifiedDiff(StringRef path, StringRef before, StringRef after) {
  if (before == after)
    return "";
  std::vector<StringRef> oldLines = splitLines(before), newLines = splitLines(after);
  std::vector<Change> all = diffLines(oldLines, newLines);
  std::string patch;
  llvm::raw_string_ostream stream(patch);
  printName(stream << "--- ", "a/", path);
  printName(stream << "+++ ", "b/", path);
  for (ArrayRef<Change> changes = all; !changes.empty();) {
    size_t count = 1;
    while (count < changes.size() &&
           changes[count].oldBegin - changes[count - 1].oldEnd <= 2 * contextLines)
      ++count;
    printHunk(stream, oldLines, newLines, changes.take_front(count));
    changes = changes.drop_front(count);
  }
  return patch;
}
