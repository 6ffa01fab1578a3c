// Two updates that do not commute stay wrong when each is atomic.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void average(const float *x, float *mean) {
  *mean *= 0.9f;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}in two steps that do not commute{{.*}} [data-race]
  __syncwarp(1);
  *mean += 0.1f * x[blockIdx.x * blockDim.x + threadIdx.x];
}
