// Holds MSL to Apple's rules: the user's, with repairs where the meaning is plain, and kerf's own.

#ifndef KERF_LIB_DRIVER_METALINPUT_H
#define KERF_LIB_DRIVER_METALINPUT_H

#include "Collector.h"
#include "kerf/Dialect/Ops.h"
#include "kerf/Dialect/SourceMap.h"
#include "kerf/Driver/Compile.h"
#include "kerf/Frontend/MetalRules.h"

namespace kerf {

class MetalInput {
public:
  using Texts = std::map<std::string, std::string>;
  using Parser = llvm::function_ref<std::unique_ptr<ParsedFile>(const Texts &)>;

  explicit MetalInput(const Options &options) : options(options) {}

  /// Finds the breaches in `file`, the parse of `texts`. Replaces both with the repaired ones, and
  /// gives what those have gained.
  std::vector<InsertedText> read(std::unique_ptr<ParsedFile> &file, Texts &texts, Parser parse);
  /// Gives the diagnostics, once the kernels are in `module`. False if any is an error.
  bool report(const ParsedFile &file, const SourceMap &sources, ModuleOp module) const;
  /// The first breach in kerf's output that is of no kind that the input has.
  std::optional<ParseDiagnostic> findNewBreach(ParsedFile &output) const;

private:
  struct Outcome {
    /// Null if nothing was repaired.
    std::unique_ptr<ParsedFile> file;
    Texts texts;
    /// These, and the places of all breaches, are in `texts`.
    std::vector<InsertedText> insertions;
    std::vector<msl::Breach> repaired, remaining;
  };
  /// Makes all repairs but those that start at the `omitted` offsets.
  Outcome repair(ParsedFile &file, const Texts &texts, Parser parse,
                 std::vector<std::pair<std::string, unsigned>> omitted) const;
  bool wantsRepair(const msl::Breach &breach, ParsedFile &file) const;

  const Options &options;
  std::vector<msl::Breach> repaired, remaining;
};

} // namespace kerf

#endif // KERF_LIB_DRIVER_METALINPUT_H
