// The difference between two texts, line by line.

#ifndef KERF_COMMANDLINE_LINEDIFF_H
#define KERF_COMMANDLINE_LINEDIFF_H

#include "Failure.h"
#include <vector>

namespace kerf::cli {

/// Lines `[oldBegin, oldEnd)` give way to lines `[newBegin, newEnd)`. Either range may be empty.
struct Change {
  size_t oldBegin, oldEnd, newBegin, newEnd;
};

/// Each line keeps its `\n`; only the last can lack one.
std::vector<StringRef> splitLines(StringRef text);

/// The changes in order, with at least one common line between any two.
std::vector<Change> diffLines(ArrayRef<StringRef> before, ArrayRef<StringRef> after);

/// A patch for `git apply` and `patch -p1`; empty if the texts are equal.
std::string unifiedDiff(StringRef path, StringRef before, StringRef after);

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_LINEDIFF_H
