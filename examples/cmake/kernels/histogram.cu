#include "bins.cuh"
#include "statistics.h"

__global__ void histogram(const int* keys, unsigned* counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        counts[binOf(keys[i])]++;
}

void launchHistogram(const int* keys, unsigned* counts, int n) {
    histogram<<<(n + 255) / 256, 256>>>(keys, counts, n);
}
