#include "kerf/Analysis/Races.h"
#include "llvm/ADT/StringSwitch.h"

using namespace kerf;

std::optional<PromoteMode> kerf::parsePromoteMode(StringRef text) {
  return llvm::StringSwitch<std::optional<PromoteMode>>(text)
      .Case("possible", PromoteMode::Possible)
      .Case("proven", PromoteMode::Proven)
      .Case("none", PromoteMode::None)
      .Default(std::nullopt);
}
