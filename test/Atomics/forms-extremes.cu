// A minimum or maximum becomes one atomic, as a call, a choice or a guarded store.
// RUN: kerf -O0 %s | FileCheck %s
// RUN: %differential %s --grid=2 --block=8 x=[4,-9,7,-2,11,0,-13,5,3,8] n=10 m=[0,0,0,0,0,0] changed=[0]

// CHECK-LABEL: {{^}}__global__ void extremes(
__global__ void extremes(const int *x, int n, int *m, int *changed) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: {{^}}  if (i < n)
  // CHECK-NEXT: atomicMax(&m[0], x[i]);
  if (i < n && x[i] > m[0])
    m[0] = x[i];
  if (i >= n)
    return;
  int v = x[i];
  // CHECK: {{^}}  atomicMin(&m[1], v);
  m[1] = min(v, m[1]);
  // CHECK: {{^}}  atomicMax(&m[2], v);
  m[2] = m[2] >= v ? m[2] : v;
  // CHECK: {{^}}  if (v < atomicMin(&m[3], v)) {
  if (v < m[3]) {
    m[3] = v;
    *changed = 1;
  }
}
