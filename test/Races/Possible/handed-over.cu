// A store of a warp's sum cannot come before the reads that went into it, so that is no error.
// RUN: not kerf --check --format=text %s 2>/dev/null | FileCheck %s

__device__ float warp_sum(float v) {
  for (int lanes = 16; lanes > 0; lanes >>= 1)
    v += __shfl_xor_sync(~0u, v, lanes);
  return v;
}

// CHECK: same_warp: possible-race
// kerf: block=32
__global__ void same_warp(float *a) { a[0] = warp_sum(a[threadIdx.x]); }

// CHECK: other_warp: error
// kerf: block=64
__global__ void other_warp(float *a) {
  float sum = warp_sum(a[threadIdx.x]);
  if (threadIdx.x == 0)
    a[32] = sum;
}

// CHECK: not_in_the_sum: error
// kerf: block=32
__global__ void not_in_the_sum(float *a, float *b) {
  float own = a[threadIdx.x], sum = warp_sum(b[threadIdx.x]);
  a[0] = sum;
  b[threadIdx.x] = own;
}
