// Fuzzes kerf-run's reader of .npy files.

#include "Runner/Npy.h"
#include "FuzzTarget.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/raw_ostream.h"

using namespace kerf::runner;

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  int file = -1;
  llvm::SmallString<64> path;
  require(!llvm::sys::fs::createTemporaryFile("kerf", "npy", file, path),
          "there is a scratch file");
  llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(file, /*shouldClose=*/true).write(data, size);

  std::optional<NpyArray> array = llvm::expectedToOptional(readNpy(path));
  if (!array)
    return 0;
  require(!writeNpy(path, array->number, array->bytes), "what was read can be written");
  std::optional<NpyArray> again = llvm::expectedToOptional(readNpy(path));
  require(again && again->bytes == array->bytes && again->number.kind == array->number.kind,
          "what was written reads back the same");
  return 0;
}
