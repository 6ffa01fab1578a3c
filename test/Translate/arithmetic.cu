// A signed remainder, small integers, 16-bit floats, and the functions that MSL's library lacks.
// RUN: %differential %s --kerf=--metal=3.1 --grid=1 --block=8 a=[-7,7,-1,0,9,-128,100,3] n=-3 \
// RUN:   ints=zeros:8 reals=zeros:8
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void arithmetic(const int *a, int n, int *ints, float *reals) {
  int t = threadIdx.x, x = a[t];
  unsigned char small = x;
  small += 200;
  int rest = x;
  rest %= 4;
  ints[t] = x % n + 10 * rest + small + __clz(x) + __ffs(x) + min(x, 2) + (x >> 1);

  float f = float(x) * 0.25;
  __half h = __float2half(f) * __half(2);
  __nv_bfloat16 b = __float2bfloat16(f);
  reals[t] = erff(f) + log1pf(fabsf(f) / 8) + expm1f(f / 40) + cbrtf(f) + hypotf(f, 2) +
             powf(f, 3) / 1000 + __half2float(h) + __bfloat162float(b);
}
