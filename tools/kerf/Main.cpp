// The kerf command.

#include "kerf/CommandLine/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include <csignal>

int main(int argc, const char **argv) {
  llvm::InitLLVM process(argc, argv);
  llvm::setBugReportMsg("kerf crashed. Please report this, with the input and the text below.\n");
#ifdef SIGXFSZ
  // A limit on file sizes then fails a write as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  return kerf::runCommandLine(llvm::ArrayRef(argv, argc).drop_front());
}
