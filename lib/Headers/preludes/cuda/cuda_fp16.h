// Half precision.

#pragma once

#define __CUDA_NARROW __half
#define __CUDA_PAIR __half2
#define __CUDA_RAW __half_raw
#define __CUDA_RAW_PAIR __half2_raw
#define __CUDA_STORAGE _Float16
#define __CUDA_NAME(before, after) before##half##after
#include "kerf/narrow_float.h"

typedef __half half, __nv_half;
typedef __half2 half2, __nv_half2;

__host__ __device__ inline __half2 make_half2(__half x, __half y) { return __half2(x, y); }
__host__ __device__ inline __half2 __halves2half2(__half x, __half y) { return __half2(x, y); }
__host__ __device__ inline __half2 __half2half2(__half x) { return __half2(x, x); }
__host__ __device__ inline float2 __half22float2(__half2 pair) { return {float(pair.x), float(pair.y)}; }

#define CUDART_INF_FP16 __half(__builtin_inff())
#define CUDART_ZERO_FP16 __half(0.0f)
#define CUDART_ONE_FP16 __half(1.0f)
#define CUDART_MAX_NORMAL_FP16 __half(65504.0f)
