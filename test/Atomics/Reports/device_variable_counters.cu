// File-scope device counters of three integer types are updated by every thread, and volatile does
// not help, so each update must be atomic.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 --kernel=account length=random:32:0:4 n=30
#include <cuda_runtime.h>
#include <cstddef>

struct Traffic {
    size_t bytes;
    unsigned packets;

    __device__ void record(unsigned length) {
        bytes += length;
        this->packets++;
    }
};

__device__ Traffic g_traffic;
__device__ volatile int g_pending = 100000;

__global__ void account(const unsigned *length, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (length[i] != 0) g_traffic.record(length[i]);
    g_pending = g_pending - 1;
}

__global__ void snapshot(long long *out) {
    if (blockIdx.x != 0 || threadIdx.x != 0) return;
    out[0] = (long long)g_traffic.bytes;
    out[1] = g_traffic.packets;
    out[2] = g_pending;
}
