// What a fuzz target defines, for libFuzzer or for Replay.cpp to call.

#ifndef KERF_TEST_FUZZ_FUZZTARGET_H
#define KERF_TEST_FUZZ_FUZZTARGET_H

#include "llvm/Support/ErrorHandling.h"
#include <cstddef>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size);

inline void require(bool holds, const char *property) {
  if (!holds)
    llvm::report_fatal_error(property);
}

#endif // KERF_TEST_FUZZ_FUZZTARGET_H
