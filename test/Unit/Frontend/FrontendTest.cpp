#include "kerf/Frontend/Frontend.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "gtest/gtest.h"

using namespace clang;

namespace {

kerf::ParseOptions msl() { return {.target = {.language = kerf::Language::MSL}}; }

const FunctionDecl &lastFunction(kerf::ParsedFile &file) {
  return *cast<FunctionDecl>(*llvm::find_if(llvm::reverse(file.definitions()), [&](Decl *decl) {
    return isa<FunctionDecl>(decl) &&
           file.context().getSourceManager().isInMainFile(decl->getLocation());
  }));
}

std::string textOf(kerf::ParsedFile &file, SourceRange range) {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(range),
                              file.context().getSourceManager(), file.context().getLangOpts())
      .str();
}

TEST(Frontend, DeclarationsCoverTheirQualifiers) {
  auto file =
      kerf::parse("a.metal", "kernel void k(device int *p) { thread int x = 1.5h; }", msl());
  ASSERT_TRUE(file->errors().empty());
  const FunctionDecl &kernel = lastFunction(*file);
  EXPECT_EQ(textOf(*file, {kernel.getBeginLoc(), kernel.getLocation()}), "kernel void k");
  EXPECT_EQ(textOf(*file, kernel.getParamDecl(0)->getSourceRange()), "device int *p");
  auto *statement = cast<DeclStmt>(*kernel.getBody()->child_begin());
  EXPECT_EQ(textOf(*file, statement->getSingleDecl()->getSourceRange()), "thread int x = 1.5h");
}

TEST(Frontend, AttributesBecomeAnnotations) {
  auto file =
      kerf::parse("a.metal", "kernel void k(device int **rows [[buffer(1 + 2)]]) {}", msl());
  ASSERT_TRUE(file->errors().empty());
  const auto *buffer = lastFunction(*file).getParamDecl(0)->getAttr<AnnotateAttr>();
  EXPECT_EQ(buffer->getAnnotation(), "msl.buffer");
  EXPECT_EQ(buffer->args_begin()[0]->EvaluateKnownConstInt(file->context()), 3);
}

TEST(Frontend, RecordsOnlyTheUsersTokensAndSkippedText) {
  auto file = kerf::parse("a.cu", "#define ONE 1\nint x = ONE;\n#if 0\nint y;\n#endif\n", {});
  EXPECT_EQ(file->tokens().size(), 5u);
  EXPECT_EQ(file->skippedRanges().size(), 1u);
}

TEST(Frontend, OverlaysStandInForHeaders) {
  kerf::ParseOptions options;
  options.overlays["/project/types.h"] = "\nunknown x;";
  auto file = kerf::parse("/project/a.cu", "#include \"types.h\"", options);
  ASSERT_EQ(file->errors().size(), 1u);
  EXPECT_EQ(file->errors()[0].file, "/project/types.h");
  EXPECT_EQ(file->errors()[0].line, 2u);
}

TEST(Frontend, AnErrorInTheLibraryIsReportedAtTheUsersLine) {
  auto file = kerf::parse("a.metal", "float f(long x) {\n return as_type<float>(x); }", msl());
  ASSERT_FALSE(file->errors().empty());
  EXPECT_EQ(file->errors()[0].file, "a.metal");
  EXPECT_EQ(file->errors()[0].line, 2u);
}

TEST(Frontend, InstantiatesOnRequestEvenIfTheFileDoes) {
  kerf::ParseOptions options;
  options.instantiate = {"k<int>", "k<float>"};
  auto file = kerf::parse(
      "a.cu", "template <class T> __global__ void k(T *) {}\ntemplate __global__ void k(int *);",
      options);
  ASSERT_TRUE(file->errors().empty());
  EXPECT_EQ(lastFunction(*file).getParamDecl(0)->getType().getAsString(), "float *");
}

} // namespace
