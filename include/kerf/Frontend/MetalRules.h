// Where an MSL file that Clang takes breaks a rule of Apple's specification. docs/metal.md lists
// the rules.

#ifndef KERF_FRONTEND_METALRULES_H
#define KERF_FRONTEND_METALRULES_H

#include "kerf/Frontend/Frontend.h"

namespace kerf::msl {

/// Text to put before the byte at `offset`.
struct Insertion {
  unsigned offset;
  std::string text;
};

struct Breach {
  ParseDiagnostic place;
  /// Empty unless the author's meaning is plain. The insertions go in `place.file`.
  std::vector<Insertion> repair;
  /// What the repair makes, such as "a 'device' pointer".
  std::string remedy;
  /// kerf itself cannot read the file until it is repaired.
  bool isFatal = false;
  /// The repair makes a value constant, which the code that uses it may not allow.
  bool isTentative = false;
};

struct Version {
  /// As `__METAL_VERSION__` counts.
  unsigned number;
  /// If not, the file is taken to be built with a version that has all that it uses.
  bool isStated = false;
};

/// In the order of the text. `file` may have errors. One repair can make another possible, as when
/// a local pointer takes the address space of a parameter.
std::vector<Breach> findBreaches(ParsedFile &file, Version version);

} // namespace kerf::msl

#endif // KERF_FRONTEND_METALRULES_H
