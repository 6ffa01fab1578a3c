// Whole warps that wait at different barriers get a warning. Anything less stays an error.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: kerf --check --kernel=by_rows --kernel=by_warps %s
// Metal does not count arrivals.
// RUN: not kerf --kernel=by_warps %s -o %t.metal 2>&1 | FileCheck %s --check-prefix=METAL
// METAL: error: {{.*}} [divergent-barrier]

// kerf: block=128
__global__ void by_warps(const float *in, float *out) {
  __shared__ float s[64];
  if (threadIdx.x < 64) {
    s[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [divergent-barrier]
    // CHECK: note: whole warps wait at another barrier in its place
  } else {
    __syncthreads();
    out[threadIdx.x] = s[threadIdx.x % 64];
  }
}

// kerf: block=32,4
__global__ void by_rows() {
  if (threadIdx.y % 2)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [divergent-barrier]
  else
    __syncthreads();
}

// kerf: block=16,4
__global__ void by_half_warps() {
  if (threadIdx.y % 2)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} [divergent-barrier]
  else
    __syncthreads();
}

__global__ void within_a_warp(int *out) {
  if (threadIdx.x < 48)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} [divergent-barrier]
  else
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} [divergent-barrier]
  __syncthreads();
}

__global__ void one_too_many(int *out) {
  if (threadIdx.x < 32)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} [divergent-barrier]
  __syncthreads();
}

// kerf: block=64
__global__ void second_is_alone() {
  if (threadIdx.x < 32) {
    __syncthreads();
    __syncthreads();
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} [divergent-barrier]
  } else {
    __syncthreads();
  }
  __syncthreads();
}
