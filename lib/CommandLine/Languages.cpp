#include "Languages.h"
#include "RawTokens.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace kerf;
using namespace kerf::cli;
using Input = Options::Input;

std::optional<Input> cli::languageOfName(StringRef path) {
  return llvm::StringSwitch<std::optional<Input>>(llvm::sys::path::extension(path).lower())
      .Cases({".cu", ".cuh"}, Input::CUDA)
      .Cases({".metal", ".msl"}, Input::MSL)
      .Case(".mlir", Input::MLIR)
      .Case(".spv", Input::SPIRV)
      .Default(std::nullopt);
}

std::optional<Input> cli::languageOfText(const std::string &text) {
  static constexpr StringRef cudaWords[] = {"__global__", "__device__", "__shared__"};
  // Each of these words alone could be a name in CUDA.
  static constexpr std::pair<StringRef, StringRef> metalPairs[] = {
      {"<", "metal_stdlib"},
      {"namespace", "metal"},
      {"metal", "::"},
      {"kernel", "void"},
      {"[", "thread_position_in_grid"}};
  bool isCUDA = false, isMSL = false;
  StringRef previous;
  forEachRawToken(text, [&](StringRef token, bool) {
    isCUDA |= llvm::is_contained(cudaWords, token);
    isMSL |= llvm::is_contained(metalPairs, std::pair(previous, token));
    previous = token;
  });
  if (isCUDA && isMSL)
    return std::nullopt;
  return isMSL ? Input::MSL : Input::CUDA;
}
