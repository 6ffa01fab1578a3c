// Fuzzes the MSL token filter, through the parse that it serves.

#include "FuzzTarget.h"
#include "kerf/Frontend/Frontend.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  llvm::StringRef text(data, size);
  // Directives are Clang's to read, and could name any file or ask it to crash.
  if (text.contains('#') || text.contains("%:") || text.contains("_Pragma"))
    return -1;
  require(kerf::parse("fuzz.metal", text, {{kerf::Language::MSL}}) != nullptr,
          "a parse has a result");
  return 0;
}
