// Byte counters that stop at 255 lose hits, and the test and increment must become one compare-and-
// swap that neither wraps nor disturbs the neighbouring bytes.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 site=random:32:0:2 n=32 depth=[250,3,254,9]
#include <cuda_runtime.h>
#include <cstdint>

__global__ void count_hits(const int *site, int n, uint8_t *depth) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    uint8_t &d = depth[site[i]];
    if (d < 255) ++d;
}
