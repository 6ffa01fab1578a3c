// Fuzzes kerf-run's reader of values. An input is a JSON object of arguments for the kernel below.

#include "Runner/Values.h"
#include "FuzzTarget.h"
#include "Runner/Signature.h"
#include "kerf/Frontend/Frontend.h"
#include "llvm/Support/Regex.h"

using namespace kerf::runner;

static constexpr const char *source = R"(
  using namespace metal;
  struct Node { float3 at; bool on; short pair[2]; device Node* next; device float** rows; };
  kernel void k(device float* x, constant ulong& n, device half2* h, device int** rows,
                device char* flat_data, device const uint* flat_offsets, device Node* nodes,
                constant float2x2& m, texture2d<float, access::read_write> image) {})";

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  static const auto file = kerf::parse("fuzz.metal", source, {{kerf::Language::MSL}});
  require(file->errors().empty(), "the kernel parses");
  static ShapeTable shapes(file->context());
  static const Signature signature = llvm::cantFail(findKernel(*file, "", shapes));

  llvm::StringRef text(data, size);
  auto values = llvm::expectedToOptional(llvm::json::parse(text));
  // A value may name a file, and the fuzzer should open none outside its folder.
  if (!values || !values->getAsObject() || text.contains('/') || text.contains('\\'))
    return -1;
  // Something like zeros:999999999 is a fair request for gigabytes.
  static const llvm::Regex largeCount("[a-z]:?[0-9]{3}");
  if (largeCount.match(text))
    return -1;
  Data memory;
  Bytes frame(signature.frameSize);
  std::vector<const Field *> filled;
  if (llvm::errorToBool(
          ValueReader(memory, shapes)
              .readFields(*values->getAsObject(), signature.parameters, frame.data(), "", filled)))
    return 0;

  std::string printed;
  llvm::raw_string_ostream stream(printed);
  bool isFirst = true;
  ValuePrinter(memory, stream)
      .printFields(signature.parameters, frame.data(), isFirst,
                   [&](const Field &field) { return llvm::is_contained(filled, &field); });
  require(llvm::expectedToOptional(llvm::json::parse("{" + printed + "}")).has_value(),
          "what was read prints as JSON");
  return 0;
}
