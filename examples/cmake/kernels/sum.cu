#include "statistics.h"

__global__ void sum(const float* x, float* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        *total += x[i];
}

void launchSum(const float* x, float* total, int n) {
    sum<<<(n + 255) / 256, 256>>>(x, total, n);
}
