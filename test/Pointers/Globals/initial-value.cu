// The host has to supply what the variable started with.
// RUN: kerf --to=msl %s 2>&1 >/dev/null | FileCheck %s

// CHECK: warning: 'tickets' is buffer 1 of 'draw', 4 bytes that the host must give the variable's initial
__device__ int tickets = 100;
__global__ void draw(int *out) { out[threadIdx.x] = atomicAdd(&tickets, 1); }
