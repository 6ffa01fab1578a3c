// What would stay wrong with atomics is an error, not a repair.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void running_mean(const float *x, int *count, float *mean) {
  *count += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'count'{{.*}} [data-race]
  *mean += (x[threadIdx.x] - *mean) / *count;
}

__global__ void append_after_clear(const int *x, int *out, int *n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0)
    *n = 0;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'n'{{.*}} [data-race]
  // CHECK: set the first value before the launch
  __syncthreads();
  if (x[i] > 0)
    out[(*n)++] = x[i];
}

__global__ void read_too_early(const float *x, float *out) {
  __shared__ float sum;
  sum += x[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'sum'{{.*}} [data-race]
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

__global__ void everyone_clears(const float *x) {
  __shared__ float sum;
  sum = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'sum'{{.*}} [data-race]
  atomicAdd(&sum, x[threadIdx.x]);
}
