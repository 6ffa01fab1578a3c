// With --double=float an update of a double is one of a float, which Metal can make atomic.
// RUN: %differential %s --kerf=--double=float --grid=9 --block=33 x=random:297:0:9 total=[0,0]
__global__ void sum(const int *x, double *total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  total[0] += x[i];
  atomicAdd(&total[1], 2.0 * x[i]);
}
