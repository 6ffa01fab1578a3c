// Threads collide on the shared bins and blocks collide on the global bins, so both updates must be
// atomic while the barrier-separated clear and read stay plain.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 pixels=random:100:0:7 n=100 hist=zeros:256
#include <cuda_runtime.h>

#define LEVELS 256

__global__ void grey_histogram(const unsigned char *pixels, int n, unsigned int *hist)
{
    __shared__ unsigned int local[LEVELS];

    for (int b = threadIdx.x; b < LEVELS; b += blockDim.x)
        local[b] = 0;
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    while (i < n) {
        local[pixels[i]]++;
        i += blockDim.x * gridDim.x;
    }
    __syncthreads();

    for (int b = threadIdx.x; b < LEVELS; b += blockDim.x)
        hist[b] += local[b];
}
