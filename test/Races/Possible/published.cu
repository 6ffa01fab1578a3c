// What a fence or a lock may order is never an error.
// RUN: kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void last_block(volatile float *partial, unsigned *done, float *out) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'partial'{{.*}} [possible-race]
    __threadfence();
    last = atomicInc(done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x)
    atomicAdd(out, partial[threadIdx.x]);
}

__global__ void locked(int *lock, int *owner) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *owner = blockIdx.x;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'owner'{{.*}} [possible-race]
  __threadfence();
  atomicExch(lock, 0);
}
