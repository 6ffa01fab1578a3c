// The list of accesses on which combining relies.

#include "kerf/Analysis/Accesses.h"
#include "kerf/Dialect/Program.h"
#include "mlir/Parser/Parser.h"
#include <gtest/gtest.h>

using namespace kerf;

/// The accesses of `++a[index]`, where `body` defines `%index`.
static KernelAccesses incrementAt(mlir::MLIRContext &context, StringRef body) {
  context.loadDialect<KerfDialect>();
  std::string text = R"(kerf.func kernel @k "k" -> none {
    %a = kerf.param "a" : !kerf.ref<!kerf.ptr<si32>>
    %p = kerf.load %a : !kerf.ref<!kerf.ptr<si32>>
    )" + body.str() + R"(
    %place = kerf.subscript %p[%index] : (!kerf.ptr<si32>, ui32) -> !kerf.ref<si32>
    %new = kerf.increment %place : !kerf.ref<si32>
  })";
  auto module = mlir::parseSourceString<ModuleOp>(text, &context);
  mlir::SymbolTable symbols(*module);
  return AccessFinder(*module, symbols).accessesOf(kernelsOf(*module)[0]);
}

TEST(Accesses, AConstantIndexIsOneAddressForTheGrid) {
  mlir::MLIRContext context;
  KernelAccesses list = incrementAt(context, "%index = kerf.constant 3 : ui32");
  ASSERT_EQ(list.accesses.size(), 1U);
  const Access &access = list.accesses[0];
  EXPECT_EQ(list.buffers[access.buffer].name, "a");
  EXPECT_EQ(access.kind, AccessKind::Modify);
  EXPECT_EQ(access.uniformity, Uniformity::Grid);
  EXPECT_EQ(access.offset, 12);
  EXPECT_FALSE(access.distinctInBlock);
}

TEST(Accesses, UniformityFollowsTheIndex) {
  const std::pair<StringRef, Uniformity> cases[] = {
      {"block[1]", Uniformity::Block}, {"warp", Uniformity::Warp}, {"thread[1]", Uniformity::None}};
  for (auto [index, uniformity] : cases) {
    mlir::MLIRContext context;
    KernelAccesses list = incrementAt(context, ("%index = kerf.index " + index + " : ui32").str());
    EXPECT_EQ(list.accesses.at(0).uniformity, uniformity) << index.str();
  }
}

TEST(Accesses, ALaneBoundsTheOffset) {
  mlir::MLIRContext context;
  Access access = incrementAt(context, "%index = kerf.index lane : ui32").accesses.at(0);
  EXPECT_EQ(access.end, 128);
  EXPECT_EQ(access.stride, 4);
}
