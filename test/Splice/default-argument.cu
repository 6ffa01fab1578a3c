// A kernel with a default argument still gets a twin.
// RUN: kerf %s -o %t.cu && grep -q 'kerf_grid = dim[3]' %t.cu
// RUN: %differential %s --only=cuda --levels=2 --grid=4 --block=8 x=iota:32 total=[0] by=2

__global__ void sum(const int *x, int *total, int by = 5) {
  *total += by * x[blockIdx.x * blockDim.x + threadIdx.x];
}
