// The end of one round meets the start of the next.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void product(const float *a, float *c, int n) {
  __shared__ float t[16][16];
  int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += 16) {
    t[threadIdx.y][threadIdx.x] = a[row * n + k0 + threadIdx.x];
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'t'{{.*}} [data-race]
    // CHECK: 2 x 2 blocks of 16 x 16 threads
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += t[threadIdx.y][k];
  }
  if (col < n)
    c[row * n + col] = sum;
}

__device__ float block_sum(float v) {
  __shared__ float s[256];
  s[threadIdx.x] = v;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'s'{{.*}} [data-race]
  // CHECK: note: called from here
  __syncthreads();
  for (int d = 128; d > 0; d >>= 1) {
    if (threadIdx.x < d)
      s[threadIdx.x] += s[threadIdx.x + d];
    __syncthreads();
  }
  return s[0];
}

__global__ void twice(float *x) {
  float mean = block_sum(x[threadIdx.x]);
  x[threadIdx.x] = block_sum(x[threadIdx.x] - mean);
}
