// The driver API. Files often include it without using it; one that does use it outside function
// bodies is parsed again with the toolkit.

#pragma once

#include <stdint.h>

#define CUDA_VERSION 12090
