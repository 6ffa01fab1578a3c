// Each kernel's verdict and each diagnostic, in the forms of `--format`.

#ifndef KERF_COMMANDLINE_REPORTS_H
#define KERF_COMMANDLINE_REPORTS_H

#include "Job.h"

namespace kerf::cli {

std::string writeReport(Command::Format format, ArrayRef<Job> jobs);

} // namespace kerf::cli

#endif // KERF_COMMANDLINE_REPORTS_H
