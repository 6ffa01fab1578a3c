// What nvcc accepts, and Clang by itself would not.

// RUN: kerf %s | diff %s -

#include <omp.h>

__global__ void lanes(unsigned *out) {
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  out[blockIdx.x * blockDim.x + threadIdx.x] = lane;
}
