#include "CommandLine/LineDirectives.h"
#include "gtest/gtest.h"

using namespace kerf::cli;

static std::string marked(const char *source, const char *output) {
  return addLineDirectives({"out", output}, {"in\"", source}, {});
}

TEST(LineDirectives, AddedLinesAreTheOutputsOwn) {
  EXPECT_EQ(marked("a\nb\n", "a\nhelper\nb\n"),
            "#line 1 \"in\\\"\"\na\n#line 4 \"out\"\nhelper\n#line 2 \"in\\\"\"\nb\n");
}

TEST(LineDirectives, NoneInsideAMacroOrAComment) {
  EXPECT_EQ(marked("#define A \\\n b\n/*\n*/\nc\n", "#define A \\\n a \\\n b\n/*\nnew\n*/\nc\n"),
            "#line 1 \"in\\\"\"\n#define A \\\n a \\\n b\n"
            "#line 3 \"in\\\"\"\n/*\nnew\n*/\n#line 5 \"in\\\"\"\nc\n");
}
