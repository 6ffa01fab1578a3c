// Flat rows are aligned only as their elements are.
// RUN: kerf %s 2>&1 >/dev/null | FileCheck %s

// CHECK: :[[@LINE+1]]:{{.*}} warning: this cast needs each row to start at a multiple of 16 bytes
__device__ void clear4(float *row) { *(float4 *)row = make_float4(0, 0, 0, 0); }
__global__ void clear(float **rows) { clear4(rows[threadIdx.x]); }
