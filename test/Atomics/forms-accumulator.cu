// A variable that is loaded, added to in a loop and stored back starts from zero instead.
// RUN: kerf -O0 %s | FileCheck %s
// RUN: %differential %s --grid=2 --block=8 x=[1,-2,3,4] sum=[0.5] best=[-7]

// CHECK-LABEL: {{^}}__global__ void fold(
__global__ void fold(const float *x, float *sum, int *best) {
  // CHECK: {{^}}  auto total = 0.0f;
  auto total = *sum;
  for (int j = 0; j < 4; ++j)
    total += x[j] * threadIdx.x;
  // CHECK: {{^}}  atomicAdd(sum, total);
  *sum = total;

  int most = *best;
  for (int j = 0; j < 4; ++j)
    if (int(x[j] * threadIdx.x) > most)
      most = int(x[j] * threadIdx.x);
  // CHECK: {{^}}  atomicMax(best, most);
  *best = most;
}
