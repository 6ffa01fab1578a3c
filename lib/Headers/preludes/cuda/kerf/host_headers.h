// The headers that nvcc's users can rely on without including them.

#pragma once

#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>
#include <utility>
#if __has_include(<library_types.h>)
#include <library_types.h>
#endif

#define __KERF_HOST_HEADERS

// What the toolkit's libraries expect of its core headers.
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END
