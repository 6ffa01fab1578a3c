// Which language a file is in.

#ifndef KERF_COMMANDLINE_LANGUAGES_H
#define KERF_COMMANDLINE_LANGUAGES_H

#include "Failure.h"
#include "kerf/Driver/Compile.h"

namespace kerf::cli {

/// The language that the extension of `path` stands for, in any case of letters.
std::optional<Options::Input> languageOfName(StringRef path);

/// For `.h` files and standard input: MSL or CUDA by the words that only one of them has, CUDA if
/// there are none, and nothing if there are both.
std::optional<Options::Input> languageOfText(const std::string &text);

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_LANGUAGES_H
