// Repairs a kernel that is held in a string.

#include "kerf/Driver/Compile.h"
#include <iostream>

int main() {
  kerf::Options options;
  options.level = 0;
  kerf::Result result =
      kerf::compile("count.cu", "__global__ void count(int* n) { *n += 1; }\n", options);
  for (const kerf::Diagnostic &diagnostic : result.diagnostics)
    std::cerr << diagnostic.line << ": " << diagnostic.message << '\n';
  std::cout << result.text;
  return result.hasErrors();
}
