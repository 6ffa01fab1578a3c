// The CUDA language and runtime as kerf models them. Every CUDA file includes it, asked or not. It
// includes none of the host's headers, which are slow to parse.

#pragma once

#include <kerf_runtime.h>
#include <kerf_image.h>

#include "kerf/language.h"
#include "kerf/vectors.h"
#include "kerf/math.h"
#include "kerf/intrinsics.h"
#include "kerf/atomics.h"
#include "kerf/warp.h"
#include "kerf/ptx.h"
#include "kerf/host_api.h"
#include "kerf/textures.h"
