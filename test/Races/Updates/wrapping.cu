// Arithmetic that is meant to wrap is not taken to be one to one.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void hashed(int *bins) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  bins[i * 2654435761u >> 20]++;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'bins'{{.*}} [lost-update]
}

__global__ void narrowed(int *bins) {
  unsigned char i = blockIdx.x * blockDim.x + threadIdx.x;
  bins[i]++;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update element 0{{.*}} [lost-update]
}

__global__ void range_check(int *outside) {
  if (threadIdx.x - 32 >= 2000u)
    ++*outside;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update{{.*}} [lost-update]
}

__global__ void sentinel(const int *key, int *missing) {
  unsigned k = key[threadIdx.x];
  if (k == 0xffffffffu)
    ++*missing;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'missing'{{.*}} [lost-update]
}

__global__ void towards_zero(int *bins) {
  int i = threadIdx.x;
  if (i < 3)
    bins[(i - 1) / 2]++;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update{{.*}} [lost-update]
}
