// A retry loop is one text for `float` and for `__half`, which is a class.
// RUN: %differential %s '--kernel=k<__half>' --only=cuda --levels=0 --grid=2 --block=8 p=[0,0]
#include <cuda_fp16.h>

template <typename T> __global__ void k(T *p) {
  T x = T(float(threadIdx.x));
  p[0] = p[0] > x ? p[0] : x;
  if (p[1] < T(10.0f))
    p[1] += T(1.0f);
}
template __global__ void k(float *);
template __global__ void k(__half *);
