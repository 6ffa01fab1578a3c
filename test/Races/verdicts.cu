// Each kernel gets a verdict of its own.
// RUN: not kerf --check --format=json %s | FileCheck %s

__device__ void elsewhere(int *);

// CHECK: "kernels"
__global__ void clean(int *a) { a[threadIdx.x] = 1; }
// CHECK: "verdict": "clean"
__global__ void scatter(int *a, const int *to) { a[to[threadIdx.x]] = threadIdx.x; }
// CHECK: "verdict": "possible-race"
__global__ void external(int *a) { elsewhere(a); }
// CHECK: "verdict": "not-fully-analysed"
__global__ void racy(int *a) { *a = threadIdx.x; }
// CHECK: "verdict": "error"
