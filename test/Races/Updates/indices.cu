// An index that leaves out a digit, or lacks a bound, is shared by threads.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void forgets_block(float *a) {
  a[threadIdx.x] += blockIdx.x;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}thread 0 of block 0 and thread 0 of block 1 both update element 0 of 'a'{{.*}} [lost-update]
}

__global__ void forgets_size(float *a) {
  a[blockIdx.x + threadIdx.x] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}thread 1 of block 0 and thread 0 of block 1{{.*}} [lost-update]
}

__global__ void row_sums(const float *a, float *sums, int w) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w)
    sums[y] += a[y * w + x];
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update{{.*}} [lost-update]
}

__global__ void short_stride(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x)
    a[i] += 1;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update element 256{{.*}} [lost-update]
}

__global__ void one_past(float *a, int w) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = 0; c <= w; ++c)
    a[r * w + c] += 1;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [lost-update]
}

__global__ void both_ends(float *force) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  force[i] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update{{.*}} [lost-update]
  force[i + 1] -= 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update{{.*}} [lost-update]
}
