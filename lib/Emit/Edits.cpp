// Applying edits to text.

#include "Splicer.h"

using namespace kerf;

StringRef kerf::marginOf(const SourceMap &sources, Span span) {
  StringRef whole = sources.files[span.file].text;
  return whole.substr(whole.take_front(span.begin).rfind('\n') + 1).take_while([](char c) {
    return c == ' ' || c == '\t';
  });
}

std::string kerf::applyEdits(const SourceMap &sources, Span span, ArrayRef<Edit> edits) {
  // Insertions at one place keep their order.
  std::vector<std::pair<Span, size_t>> order;
  for (auto [index, edit] : llvm::enumerate(edits))
    if (span.contains(edit.span))
      order.emplace_back(edit.span, index);
  llvm::sort(order, [](const auto &a, const auto &b) {
    auto key = [](const auto &entry) {
      return std::tuple(entry.first.begin, entry.first.begin != entry.first.end, ~entry.first.end,
                        entry.second);
    };
    return key(a) < key(b);
  });
  std::string text;
  unsigned done = span.begin;
  for (auto [edited, index] : order) {
    if (edited.begin < done)
      continue;
    text += sources.text({span.file, done, edited.begin});
    text += edits[index].text;
    done = edited.end;
  }
  return text + sources.text({span.file, done, span.end}).str();
}
