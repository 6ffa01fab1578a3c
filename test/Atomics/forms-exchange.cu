// Pushing onto a linked list is an exchange.
// RUN: kerf -O0 %s -o %t.cu && FileCheck %s < %t.cu
// RUN: kerf-run %t.cu --seed=1 --grid=2 --block=8 head=[-1,-1] next=zeros:16

// CHECK-LABEL: {{^}}__global__ void link(
__global__ void link(int *head, int *next) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: {{^}}  next[i] = atomicExch(&head[i % 2], i);
  next[i] = head[i % 2];
  head[i % 2] = i;
}
