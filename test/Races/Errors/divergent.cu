// Some threads skip a barrier and go on.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void in_tree() {
  extern __shared__ float s[];
  for (int d = blockDim.x / 2; d > 0; d /= 2)
    if (threadIdx.x < d) {
      s[threadIdx.x] += d;
      __syncthreads();
      // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}waits at this barrier, but thread {{.*}} skips it{{.*}} [divergent-barrier]
    }
  __syncthreads();
}

__global__ void uneven_rounds(const float *x, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __syncthreads();
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}skips it{{.*}} [divergent-barrier]
  __syncthreads();
}

__global__ void one_in_each_arm(const int *x) {
  if (x[threadIdx.x] > 0)
    __syncthreads();
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}for some data{{.*}} [divergent-barrier]
  else
    __syncthreads();
}

__global__ void skips_a_round(int n) {
  for (int k = 0; k < n; ++k) {
    if (threadIdx.x == k)
      continue;
    __syncthreads();
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}skips it{{.*}} [divergent-barrier]
  }
}

__device__ void wait(bool wanted) {
  if (wanted)
    __syncthreads();
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}skips it{{.*}} [divergent-barrier]
  // CHECK: note: called from here
}

__global__ void in_helper() {
  wait(threadIdx.x < 32);
  wait(true);
}

// That the subscripts are in bounds says nothing of the threads that skip them.
// kerf: block=128
__global__ void halves(float *a) {
  __shared__ float s[128];
  s[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 64) {
    s[threadIdx.x] += s[threadIdx.x + 64];
    __syncthreads();
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} thread 64 of block 0 skips it {{.*}} [divergent-barrier]
  }
  __syncthreads();
  a[threadIdx.x] = s[0];
}
