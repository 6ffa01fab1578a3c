// Every update of a float of type T.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void k(T *p) {
  T x = T(float(threadIdx.x % 8) - 5);
  p[0] += x;
  p[1] = p[1] - x;
  if (x < p[2])
    p[2] = x;
  p[3] = p[3] > x ? p[3] : x;
  if (threadIdx.x < 3) {
    p[4] *= T(-2);
    p[5] /= T(2);
    p[6] = p[6] * T(0.5f) + T(1);
  }
}
