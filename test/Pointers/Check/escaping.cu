// The address of a local must not outlive it.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: :[[@LINE+1]]:{{.*}} error: the address of 'x' is returned{{.*}} [escaping-pointer]
__device__ float *leak() { float x[2] = {}; float *p = x; return p + 1; }
__global__ void returned(float *out) { out[threadIdx.x] = *leak(); }

// CHECK: :[[@LINE+1]]:{{.*}} error: the address of 'x' is stored in device memory
__global__ void stored(float **out) { float x = 1; out[threadIdx.x] = &x; }

__device__ void lend(float *&p) { float x = 1; p = &x; }
// CHECK: :[[@LINE+1]]:{{.*}} error: this points to 'x', whose scope has ended
__global__ void dangling(float *out) { float *p; lend(p); out[threadIdx.x] = *p; }
