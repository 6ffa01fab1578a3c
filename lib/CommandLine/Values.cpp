#include "Values.h"
#include "clang/Basic/LangStandard.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VersionTuple.h"

using namespace kerf;
using namespace kerf::cli;

Expected<unsigned> cli::parseMetalVersion(StringRef text) {
  static constexpr std::pair<unsigned, unsigned> versions[] = {
      {2, 0}, {2, 1}, {2, 2}, {2, 3}, {2, 4}, {3, 0}, {3, 1}, {3, 2}, {4, 0}, {4, 1}};
  llvm::VersionTuple given;
  if (!given.tryParse(text))
    for (auto [major, minor] : versions)
      if (given == llvm::VersionTuple(major, minor))
        return major * 100 + minor * 10;
  return failure("expected a Metal version: 2.0 to 2.4, 3.0 to 3.2, 4.0 or 4.1");
}

Expected<unsigned> cli::parseArchitecture(StringRef text) {
  if (!text.consume_front("sm_"))
    text.consume_front("compute_");
  text = text.rtrim("af");
  unsigned number = 0;
  if (text.getAsInteger(10, number) ||
      !clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(("sm_" + text).str())))
    return failure("expected a CUDA architecture, such as 75 or 90");
  return number;
}

Expected<uint64_t> cli::parseBytes(StringRef text) {
  static constexpr std::pair<llvm::StringLiteral, double> units[] = {
      {"", 1},      {"B", 1},        {"KB", 1e3},     {"MB", 1e6},     {"GB", 1e9},
      {"TB", 1e12}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}};
  StringRef digits = text.take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  double count = 0;
  if (!digits.getAsDouble(count))
    for (auto [unit, bytes] : units)
      if (text.drop_front(digits.size()).trim().equals_insensitive(unit) && count * bytes < 0x1p63)
        return static_cast<uint64_t>(count * bytes);
  return failure("expected a size, such as 4096, 512MiB or 1.5GB");
}

Error cli::setStandard(Options &options, StringRef standard) {
  if (standard.contains("metal"))
    return parseMetalVersion(standard.split("metal").second).moveInto(options.metal);
  const clang::LangStandard *known = clang::LangStandard::getLangStandardForName(standard);
  if (!known || !known->isCPlusPlus11())
    return failure("expected C++11 or later, such as c++20, or Metal, such as metal3.1");
  options.arguments.push_back(("-std=" + standard).str());
  return Error::success();
}

void cli::addIncludePath(Options &options, StringRef flag, StringRef folder) {
  StringRef headers = folder.rtrim('/');
  headers.consume_back("/cccl");
  if (!llvm::sys::fs::exists(headers + "/crt/host_config.h"))
    options.arguments.push_back((flag + folder).str());
  else if (options.cudaPath.empty())
    options.cudaPath = llvm::sys::path::parent_path(headers).str();
}
