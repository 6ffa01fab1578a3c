// However an addition is arranged, it becomes one atomic and leaves no variable behind.
// RUN: kerf -O0 %s | FileCheck %s
// RUN: %differential %s --grid=2 --block=40 h=zeros:9 key=[0,1,2,1,0,1,2,1]

__device__ int plus(int a, int b) { return a + b; }

// CHECK-LABEL: {{^}}__global__ void count(
__global__ void count(int *h, const int *key) {
  int k = key[threadIdx.x % 8];
  // CHECK: {{^}}  atomicAdd(&h[k], 1);
  h[k]++;
  // CHECK: {{^}}  atomicAdd(&h[3 + k], 2 - k);
  h[k + 3] = 2 + h[3 + k] - k;
  // CHECK-NOT: {{^}}  int
  // CHECK: {{^}}  atomicSub(&h[6], k * k);
  int before = h[6];
  int after = before - k * k;
  h[6] = after;
  // CHECK-NOT: {{^}}  int
  // CHECK: {{^}}  atomicAdd(&h[7], k);
  int t;
  t = h[7];
  t += k;
  *(h + 7) = t;
  // CHECK: {{^}}  atomicAdd(&h[8], k);
  h[8] = plus(h[8], k);
}
