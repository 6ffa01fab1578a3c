#include "Npy.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace kerf::runner {
namespace {

constexpr StringRef magic = "\x93NUMPY";
/// NumPy's letters for Shape's kinds of number, in their order. It has no bfloat.
constexpr StringRef kindLetters = "biuf";

const Shape &innermost(const Shape &shape) {
  const Shape *inner = &shape;
  while (inner->kind == Shape::List)
    inner = inner->element;
  return *inner;
}

} // namespace

Expected<NpyArray> readNpy(StringRef path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path);
  if (!file)
    return createFileError(path, file.getError());
  auto unreadable = [&] {
    return createStringError("'" + path + "' is not a little-endian, C-order .npy file of numbers");
  };
  // After the magic come two bytes of version, then the header's length in two bytes or four.
  StringRef rest = (*file)->getBuffer();
  if (!rest.consume_front(magic) || rest.size() < 6)
    return unreadable();
  bool isVersion1 = rest[0] == 1;
  uint32_t length = isVersion1 ? support::endian::read16le(rest.data() + 2)
                               : support::endian::read32le(rest.data() + 2);
  rest = rest.drop_front(isVersion1 ? 4 : 6);
  StringRef header = rest.take_front(length), data = rest.substr(length);
  auto entry = [&](StringRef key) { return header.split(key).second.ltrim("': ("); };

  NpyArray array;
  StringRef type = entry("descr").split('\'').first;
  if (type.size() != 3 || type[0] == '>' || !kindLetters.contains(type[1]) ||
      !StringRef(type[1] == 'f' ? "248" : "1248").contains(type[2]) ||
      !entry("fortran_order").starts_with("False"))
    return unreadable();
  array.number.kind = Shape::Kind(kindLetters.find(type[1]));
  array.number.size = type[2] - '0';
  uint64_t size = array.number.size;
  StringRef extents = entry("shape");
  for (uint64_t extent = 0; !extents.consumeInteger(10, extent); extents = extents.ltrim(", "))
    size = SaturatingMultiply(size, extent);
  if (size != data.size())
    return unreadable();
  array.bytes.assign(data.begin(), data.end());
  return array;
}

bool fitsNpy(const Shape &element) {
  return element.size && size_t(innermost(element).kind) < kindLetters.size();
}

Error writeNpy(StringRef path, const Shape &element, ArrayRef<char> bytes) {
  const Shape &number = innermost(element);
  std::vector<Field> numbers = numbersIn(element);
  uint64_t count = bytes.size() / element.size;
  std::string header = formatv("{{'descr': '<{0}{1}', 'fortran_order': False, 'shape': ({2},{3})}",
                               kindLetters[number.kind], number.size, count,
                               element.isNumber() ? "" : std::to_string(numbers.size()));
  constexpr uint64_t prefixSize = magic.size() + 4, dataAlignment = 64;
  header.resize(alignTo(prefixSize + header.size() + 1, dataAlignment) - prefixSize, ' ');
  header.back() = '\n';
  return writeToOutput(path, [&](raw_ostream &out) {
    out << magic << char(1) << char(0) << char(header.size()) << char(header.size() >> 8) << header;
    for (uint64_t index = 0; index < count; ++index)
      for (const Field &each : numbers)
        out.write(&bytes[index * element.size + each.offset], number.size);
    return Error::success();
  });
}

} // namespace kerf::runner
