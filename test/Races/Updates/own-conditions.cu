// No assumption rules out what the kernel itself provides for.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void broadcast(float *a, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (stride == 0)
    a[i * stride] += 1;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update{{.*}} [lost-update]
  else
    a[i * stride] += 2;
}

__global__ void stale_index(float *a, int n) {
  int at = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    a[at] += 1;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update{{.*}} [lost-update]
    at = i;
  }
}

__global__ void after_the_loop(float *a, int n) {
  int i = threadIdx.x;
  while (i < n)
    ++i;
  a[i] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update{{.*}} [lost-update]
}

__global__ void through_reference(float *a) {
  int i = threadIdx.x, &same = i;
  for (int k = 0; k < 2; ++k) {
    a[i] += 1;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [lost-update]
    same /= 2;
  }
}

__global__ void clamped(float *a, int n) {
  a[min(int(blockIdx.x * blockDim.x + threadIdx.x), n - 1)] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [lost-update]
}
