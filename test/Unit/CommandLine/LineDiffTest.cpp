#include "CommandLine/LineDiff.h"
#include "gtest/gtest.h"
#include <random>

using namespace kerf::cli;

TEST(LineDiff, ChangesTurnOneRandomTextIntoAnother) {
  static constexpr StringRef words[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (int round = 0; round < 2000; ++round) {
    std::vector<StringRef> before(random() % 12), after(random() % 12), rebuilt;
    for (std::vector<StringRef> *text : {&before, &after})
      for (StringRef &line : *text)
        line = words[random() % (1 + round % std::size(words))];
    size_t next = 0;
    for (const Change &change : diffLines(before, after)) {
      ASSERT_LE(next, change.oldBegin);
      rebuilt.insert(rebuilt.end(), before.begin() + next, before.begin() + change.oldBegin);
      ASSERT_EQ(rebuilt.size(), change.newBegin);
      rebuilt.insert(rebuilt.end(), after.begin() + change.newBegin, after.begin() + change.newEnd);
      next = change.oldEnd;
    }
    rebuilt.insert(rebuilt.end(), before.begin() + next, before.end());
    ASSERT_EQ(rebuilt, after);
  }
}

TEST(LineDiff, DistantChangesGetHunksOfTheirOwn) {
  EXPECT_EQ(unifiedDiff("a b", "1\n2\n3\n4\n5\n6\n7\n8\n9", "0\n2\n3\n4\n5\n6\n7\n8\n9\n"),
            "--- a/a b\t\n+++ b/a b\t\n"
            "@@ -1,4 +1,4 @@\n-1\n+0\n 2\n 3\n 4\n"
            "@@ -6,4 +6,4 @@\n 6\n 7\n 8\n-9\n\\ No newline at end of file\n+9\n");
}
