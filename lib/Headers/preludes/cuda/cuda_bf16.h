// The bfloat16 format.

#pragma once

#include <cuda_fp16.h>

#define __CUDA_NARROW __nv_bfloat16
#define __CUDA_PAIR __nv_bfloat162
#define __CUDA_RAW __nv_bfloat16_raw
#define __CUDA_RAW_PAIR __nv_bfloat162_raw
#define __CUDA_STORAGE __bf16
#define __CUDA_NAME(before, after) before##bfloat16##after
#include "kerf/narrow_float.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

__host__ __device__ inline nv_bfloat162 make_bfloat162(nv_bfloat16 x, nv_bfloat16 y) { return nv_bfloat162(x, y); }
__host__ __device__ inline nv_bfloat162 __halves2bfloat162(nv_bfloat16 x, nv_bfloat16 y) { return nv_bfloat162(x, y); }
__host__ __device__ inline nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 x) { return nv_bfloat162(x, x); }
__host__ __device__ inline float2 __bfloat1622float2(nv_bfloat162 pair) { return {float(pair.x), float(pair.y)}; }

#define CUDART_INF_BF16 __nv_bfloat16(__builtin_inff())
#define CUDART_ZERO_BF16 __nv_bfloat16(0.0f)
#define CUDART_ONE_BF16 __nv_bfloat16(1.0f)
