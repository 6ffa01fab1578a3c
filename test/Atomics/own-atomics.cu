// CUDA's own atomics keep their meaning in Metal.
// RUN: %differential %s --only=msl --grid=2 --block=16 u=[0,0,0,0] s=[0,7] f=[0,1] h=[0,0] w=[4294967290] wins=[0]
#include <cuda_fp16.h>

__global__ void k(unsigned *u, unsigned short *s, float *f, __half *h, unsigned long long *w,
                  int *wins) {
  __shared__ float shared;
  if (threadIdx.x == 0)
    shared = 0;
  __syncthreads();
  atomicInc(&u[0], 6);
  atomicDec(&u[1], 4);
  if (atomicCAS(&u[2], 0, 9) == 0)
    atomicAdd(wins, 1);
  if (atomicCAS(&s[1], 7, 8) == 7)
    atomicAdd(wins, 1);
  atomicAdd(&shared, 0.5f);
  atomicExch(&f[1], 3.0f);
  atomicAdd(&h[1], __half(0.25f));
  atomicAdd(w, 1);
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(&f[0], shared);
}
