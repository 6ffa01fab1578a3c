// A counter's old or new value becomes the result of its atomic.
// RUN: kerf -O0 %s | FileCheck %s
// RUN: %differential %s --grid=2 --block=8 n=zeros:5 a=zeros:16 b=zeros:16 c=zeros:16 d=zeros:16 e=zeros:32

// CHECK-LABEL: {{^}}__global__ void append(
__global__ void append(int *n, int *a, int *b, int *c, int *d, int *e) {
  // CHECK: {{^}}  a[atomicAdd(&n[0], 1)] = 1;
  a[n[0]++] = 1;
  // CHECK: {{^}}  int slot = atomicAdd(&n[1], 1);
  // CHECK-NEXT: b[slot] = slot;
  int slot = n[1];
  b[slot] = slot;
  n[1] = slot + 1;
  // CHECK: {{^}}  c[atomicAdd(&n[2], 1)] = 3;
  c[n[2]] = 3;
  atomicAdd(&n[2], 1);
  n[3]++;
  d[n[3] - 1] = 4;
  // CHECK: {{^}}  e[(atomicAdd(&n[4], 2) + 2) - 1] = 5;
  e[(n[4] += 2) - 1] = 5;
}
