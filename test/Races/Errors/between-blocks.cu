// Nothing orders the blocks of a launch.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void two_steps(float *a, float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = i;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [data-race]
  // CHECK: note: a barrier holds back one block only, and blocks run in no fixed order
  __syncthreads();
  b[i] = a[i + 1];
}

__global__ void sum_then_use(float *x, float *total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  *total += x[i];
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'total'{{.*}} [data-race]
  x[i] /= *total;
}

__global__ void first_block_finishes(float *partial, float *out) {
  if (threadIdx.x == 0)
    partial[blockIdx.x] = 1;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'partial'{{.*}} [data-race]
  if (blockIdx.x == 0 && threadIdx.x == 0)
    for (int b = 0; b < gridDim.x; ++b)
      *out += partial[b];
}

__global__ void last_block_without_fence(float *partial, unsigned *done, float *out) {
  if (threadIdx.x != 0)
    return;
  partial[blockIdx.x] = 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'partial'{{.*}} [data-race]
  if (atomicAdd(done, 1) == gridDim.x - 1)
    *out = partial[0] + partial[1];
}
