// Atomics cannot mend these, so none may be reported as repaired.
// RUN: not kerf --check --format=json %s | FileCheck %s --implicit-check-not='"repaired"' --implicit-check-not='"clean"'
// CHECK: "verdict"

__global__ void barrierBetween(int *p) {
  int t = *p;
  __syncthreads();
  *p = t + threadIdx.x + 1;
}
__global__ void transfer(int *a) {
  int i = threadIdx.x, x = a[i], y = a[i / 2];
  a[i] = x + 1;
  a[i / 2] = y - 1;
}
__global__ void winnerKeepsIndex(const int *x, int *best, int *at) {
  if (x[threadIdx.x] <= *best)
    return;
  *best = x[threadIdx.x];
  *at = threadIdx.x;
}
__global__ void broadcastThenUpdate(int *p, int *out) {
  int v = *p;
  out[threadIdx.x] = v;
  if (threadIdx.x == 0)
    *p = v + 1;
}
__global__ void readsTheTotal(const float *x, float *sum, float *out) {
  *sum += x[threadIdx.x];
  out[threadIdx.x] = x[threadIdx.x] / *sum;
}
