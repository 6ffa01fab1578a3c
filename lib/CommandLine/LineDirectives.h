// `#line` for a file that was repaired within its language, so that the next compiler's errors name
// the lines that the user wrote.

#ifndef KERF_COMMANDLINE_LINEDIRECTIVES_H
#define KERF_COMMANDLINE_LINEDIRECTIVES_H

#include "Failure.h"

namespace kerf::cli {

struct NamedText {
  std::string path, text;
};

/// Marks `output`, which was made from `source` and may have some of `headers` inlined. Lines that
/// kerf added count as the output's own.
std::string addLineDirectives(const NamedText &output, const NamedText &source,
                              ArrayRef<NamedText> headers);

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_LINEDIRECTIVES_H
