// A pointer that only the host sets becomes a buffer, and an array of them a flat table.
// RUN: kerf %s -o %t.metal
// RUN: kerf-run %t.metal --grid=1 --block=2 'out=[0,0]' 'bias=[10,20]' 'planes=[[1,2],[3,4]]' | FileCheck %s

__device__ const int *bias;
__constant__ const int *planes[2];

__global__ void add(int *out) { out[threadIdx.x] = bias[threadIdx.x] + planes[threadIdx.x][1]; }

// CHECK: "out":{{ ?}}[12,{{ ?}}24]
