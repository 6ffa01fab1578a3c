// The kerf command.

#include "kerf/Driver/Compile.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

static void show(const kerf::Diagnostic &d) {
  static const char *levels[] = {"note", "remark", "warning", "error"};
  llvm::errs() << d.file << ':' << d.line << ':' << d.column << ": "
               << levels[static_cast<int>(d.level)] << ": " << d.message
               << (d.name.empty() ? "" : " [" + d.name + "]") << '\n';
  for (const kerf::Diagnostic &note : d.notes)
    show(note);
}

int main(int argc, char **argv) {
  kerf::Options options;
  llvm::StringRef path, output = "-";
  for (int i = 1; i < argc; ++i) {
    llvm::StringRef word = argv[i];
    if (word == "-o" && i + 1 < argc)
      output = argv[++i];
    else if (word == "--check")
      options.mode = kerf::Options::Mode::Check;
    else if (word == "--no-verify")
      options.verify = false;
    else if (word == "--to=mlir")
      options.emitMLIR = true;
    else if (word.consume_front("--to="))
      options.output = word == "msl" ? kerf::Language::MSL : kerf::Language::CUDA;
    else if (word.consume_front("-O"))
      options.level = word == "0" ? 0 : word == "1" ? 1 : 2;
    else if (word.starts_with("-I") || word.starts_with("-D"))
      options.arguments.push_back(word.str());
    else
      path = word;
  }
  if (path.ends_with(".metal"))
    options.input = kerf::Options::Input::MSL;
  if (!options.output && output != "-")
    options.output = output.ends_with(".metal") ? kerf::Language::MSL : kerf::Language::CUDA;
  auto input = llvm::MemoryBuffer::getFile(path);
  if (!input) {
    llvm::errs() << "kerf: cannot read " << path << '\n';
    return 2;
  }
  kerf::Result result = kerf::compile(path, (*input)->getBuffer(), options);
  for (const kerf::Diagnostic &diagnostic : result.diagnostics)
    show(diagnostic);
  if (result.hasOutput)
    llvm::cantFail(llvm::writeToOutput(output, [&](llvm::raw_ostream &stream) {
      stream << result.text;
      return llvm::Error::success();
    }));
  return result.hasErrors();
}
