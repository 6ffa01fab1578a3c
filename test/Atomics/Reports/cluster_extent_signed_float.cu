// Float minimum and maximum are updated through a reference by many threads, and the atomic
// versions must order negative values correctly, which an integer min or max on the raw bits does
// not.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 x=random:32:-9:9 cluster=random:32:0:1 n=32 'extents=[{"lo":99,"hi":-99},{"lo":99,"hi":-99}]'
#include <cuda_runtime.h>

struct Extent { float lo, hi; };

__device__ __forceinline__ void widen(Extent &e, float x) {
    e.lo = fminf(e.lo, x);
    e.hi = fmaxf(x, e.hi);
}

__global__ void cluster_extents(const float *x, const int *cluster, int n, Extent *extents) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) widen(extents[cluster[i]], x[i]);
}
