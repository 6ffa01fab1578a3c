// Row and col are guarded and look unique, but blockIdx.z splits the inner dimension and is missing
// from the output index, so the final add must be atomic.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=1,1,4 --block=2,2 a=iota:16 b=iota:16 c=zeros:4 m=2 n=2 k=8 slice=2
#include <cuda_runtime.h>

__global__ void matmul_split(const float *a, const float *b, float *c, int m, int n, int k, int slice)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < m && col < n) {
        int first = blockIdx.z * slice;
        float acc = 0.f;
        for (int j = first; j < first + slice && j < k; ++j)
            acc += a[row * k + j] * b[j * n + col];
        c[row * n + col] += acc;
    }
}
