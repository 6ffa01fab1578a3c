// A copy of this kernel would see another SCALE, so the file goes without twins.
// RUN: kerf %s 2>&1 >/dev/null | FileCheck %s
// RUN: %differential %s --levels=2 --grid=9 --block=33 x=random:297:0:9 total=[0]
// CHECK: remark: this file is compiled at -O1, since at -O2 'sum' must be copied
#define SCALE 2
__global__ void sum(const int *x, int *total) {
  *total += SCALE * x[blockIdx.x * blockDim.x + threadIdx.x];
#undef SCALE
#define SCALE 3
}
