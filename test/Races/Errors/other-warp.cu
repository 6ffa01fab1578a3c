// A warp barrier does not order different warps.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void across(float *out) {
  __shared__ float s[256];
  s[threadIdx.x] = 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}writes element 32 of 's' while thread 31 of block 0 reads it{{.*}} [data-race]
  __syncwarp();
  if (threadIdx.x < 255)
    out[threadIdx.x] = s[threadIdx.x + 1];
}
