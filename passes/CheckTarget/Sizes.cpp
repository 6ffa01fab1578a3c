#include "Sizes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace kerf;

static constexpr std::pair<llvm::StringLiteral, uint64_t> units[] = {{"TiB", 1ULL << 40},
                                                                     {"GiB", 1 << 30},
                                                                     {"MiB", 1 << 20},
                                                                     {"KiB", 1 << 10},
                                                                     {"TB", 1000000000000},
                                                                     {"GB", 1000000000},
                                                                     {"MB", 1000000},
                                                                     {"KB", 1000},
                                                                     {"B", 1},
                                                                     {"", 1}};

std::optional<uint64_t> kerf::parseBytes(StringRef text) {
  StringRef number = text.take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  double count = 0;
  if (number.empty() || number.getAsDouble(count))
    return std::nullopt;
  for (auto [unit, bytes] : units)
    if (text.drop_front(number.size()).trim().equals_insensitive(unit) && count * bytes < 0x1p64)
      return static_cast<uint64_t>(count * bytes);
  return std::nullopt;
}

std::string kerf::formatBytes(uint64_t bytes) {
  for (auto [unit, size] : ArrayRef(units).take_front(3))
    if (bytes >= size) {
      std::string number = llvm::formatv("{0:F2}", static_cast<double>(bytes) / size);
      return (StringRef(number).rtrim('0').rtrim('.') + " " + unit).str();
    }
  return std::to_string(bytes) + " bytes";
}

/// The bytes of a pixel, from the name of an uncompressed `MTLPixelFormat`; 0 if it is not one.
static uint64_t pixelBytes(StringRef format) {
  static constexpr std::pair<llvm::StringLiteral, uint64_t> packed[] = {
      {"b5g6r5unorm", 2}, {"a1bgr5unorm", 2},  {"bgr5a1unorm", 2},  {"rgb10a2unorm", 4},
      {"rgb10a2uint", 4}, {"bgr10a2unorm", 4}, {"rg11b10float", 4}, {"rgb9e5float", 4}};
  std::string name = format.lower();
  for (auto [known, bytes] : packed)
    if (name == known)
      return bytes;
  SmallVector<StringRef> parts;
  llvm::Regex plain("^(a|r|rg|rgba|bgra|abgr|depth|stencil)(8|16|32|64)"
                    "(float|uint|sint|snorm|unorm|unorm_srgb)?$");
  if (!plain.match(name, &parts))
    return 0;
  uint64_t channels = parts[1].size() > 4 ? 1 : parts[1].size(), bits = 0;
  parts[2].getAsInteger(10, bits);
  return channels * bits / 8;
}

uint64_t ResourceSize::totalBytes(uint64_t elementBytes) const {
  uint64_t total = bytes ? bytes : elementBytes;
  for (uint64_t extent : extents)
    total = llvm::SaturatingMultiply(total, extent);
  return total;
}

llvm::Expected<ResourceSize> kerf::parseResourceSize(StringRef text) {
  auto [name, value] = text.split('=');
  auto [shape, format] = value.split(':');
  ResourceSize size{name.str()};
  if (!format.empty() && !(size.bytes = pixelBytes(format)))
    return llvm::createStringError("'" + format +
                                   "' is not a pixel format such as r32float or rgba8unorm");
  if (shape.ends_with_insensitive("b") && format.empty())
    size.bytes = parseBytes(shape).value_or(0);
  else
    for (StringRef extent : llvm::split(shape, 'x'))
      extent.getAsInteger(10, size.extents.emplace_back());
  if (name.empty() || size.totalBytes(size.extents.empty() ? 0 : 1) == 0)
    return llvm::createStringError("cannot read the size '" + text +
                                   "'; write NAME=WxH:FORMAT, NAME=ELEMENTS or NAME=64MiB");
  return size;
}
