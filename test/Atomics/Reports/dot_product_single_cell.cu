// Every thread adds its product to result[0] and the barrier after it protects nothing, so the add
// must be atomic to give the full dot product.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 a=iota:32 b=iota:32 result=[-5] n=30
#include <cuda_runtime.h>

__global__ void dot(const float *a, const float *b, float *result, int n)
{
    int tid = threadIdx.x + blockIdx.x * blockDim.x;
    if (tid < n)
        result[0] = a[tid] * b[tid] + result[0];
    __syncthreads(); // wait until everybody has added
}
