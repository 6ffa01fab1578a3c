// A helper is copied for its racy calls, and changed in place if it has no others.
// RUN: kerf -O0 %s | FileCheck %s
// RUN: %differential %s --grid=2 --block=8 total=[0,0] mine=zeros:16

// CHECK: {{^}}__device__ void add(int &x, int by) { x += by; }
// CHECK: {{^}}__device__ void add_atomic(int &x, int by) { atomicAdd(&x, by); }
__device__ void add(int &x, int by) { x += by; }

// CHECK: {{^}}__device__ void twice(int &x) { add(x, 2); }
// CHECK: {{^}}__device__ void twice_atomic(int &x) { add_atomic(x, 2); }
__device__ void twice(int &x) { add(x, 2); }

// CHECK: {{^}}__device__ void bump(int *x) { atomicAdd(x, 1); }
__device__ void bump(int *x) { ++*x; }

__global__ void k(int *total, int *mine) {
  int own = 0;
  // CHECK: {{^}}  twice(own);
  twice(own);
  // CHECK: {{^}}  twice_atomic(total[0]);
  twice(total[0]);
  bump(total + 1);
  mine[blockIdx.x * blockDim.x + threadIdx.x] = own;
}
