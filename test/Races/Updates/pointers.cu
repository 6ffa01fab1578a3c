// An update is found wherever its pointer comes from.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

struct Node { Node *parent; float weight; };

__global__ void to_parent(Node *nodes) {
  nodes[blockIdx.x * blockDim.x + threadIdx.x].parent->weight += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'nodes'{{.*}} [lost-update]
}

__global__ void chosen(const int *x, int *low, int *high) {
  int *side = x[threadIdx.x] < 0 ? low : high;
  ++*side;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}update{{.*}} [lost-update]
}

__global__ void same_row(float **rows) {
  rows[threadIdx.x / 2][0] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}both update element 0 of a row of 'rows[]'{{.*}} [lost-update]
}

__global__ void published(float *a) {
  __shared__ float *target;
  if (threadIdx.x == 0)
    target = a + blockIdx.x;
  __syncthreads();
  *target += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [lost-update]
}

__global__ void reset_counter(int *out) {
  __shared__ int next;
  if (threadIdx.x == 0)
    next = 0;
  __syncthreads();
  out[atomicAdd(&next, 1)] += blockIdx.x;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'out'{{.*}} [lost-update]
}
