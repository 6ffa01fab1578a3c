// Runs a fuzz target on the named files, as libFuzzer does when it is given files.

#include "FuzzTarget.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBuffer.h"

int main(int argc, char **argv) {
  for (const char *path : llvm::ArrayRef(argv, argc).drop_front()) {
    auto file = llvm::MemoryBuffer::getFile(path);
    require(static_cast<bool>(file), "each input can be read");
    LLVMFuzzerTestOneInput((*file)->getBufferStart(), (*file)->getBufferSize());
  }
}
