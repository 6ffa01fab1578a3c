// Every thread adds to one float, which needs an atomic to be right and combining to be fast.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 x=iota:32 total=[1] n=30
__global__ void sum(const float* x, float* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        *total += x[i];
}
