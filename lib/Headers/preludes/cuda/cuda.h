// The driver API. Files often include it without using it; one that does use it is parsed again,
// with the host's headers.

#pragma once

#if defined(__KERF_HOST_HEADERS) && __has_include_next(<cuda.h>)
#include_next <cuda.h>
#else
#include <stdint.h>

#define CUDA_VERSION 12090
#endif
