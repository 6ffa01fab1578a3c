// A multiplicative update loses factors and has no native atomic, so it needs a compare-and-swap
// loop that evaluates the right-hand side, with its side effect, exactly once.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 keys=iota:64 group=random:32:0:3 n=32 product=[1,1,1,1]
#include <cuda_runtime.h>

using u32 = unsigned int;
static constexpr int PER_THREAD = 2;

// order-independent fingerprint of each group: the product of its odd keys modulo 2^32
__global__ void fingerprint(const u32 *keys, const int *group, int n, u32 *product) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const u32 *next = keys + i * PER_THREAD;
    for (int k = 0; k < PER_THREAD; ++k)
        product[group[i]] *= *next++ | 1u;
}
