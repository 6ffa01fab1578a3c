// The writers of bindings, one for each host language.

#ifndef KERF_LIB_HOST_BINDINGS_H
#define KERF_LIB_HOST_BINDINGS_H

#include "Interface.h"

namespace kerf::host {

std::string writeCuda(const Interface &interface);
std::string writeSwift(const Interface &interface);
std::string writeObjectiveC(const Interface &interface);

} // namespace kerf::host

#endif // KERF_LIB_HOST_BINDINGS_H
