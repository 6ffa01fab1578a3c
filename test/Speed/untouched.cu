// A place that no thread updates is not touched: it may not exist, and it may hold -0.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 --grid=23 --block=96 key=random:2208:0:3
// RUN: %{run} total=null bins=null best=null n=0
// RUN: %{run} total=[0] bins=zeros:4 best=zeros:4 n=2208
// RUN: kerf %s -O1 -o %t.cu
// RUN: kerf-run %t.cu --grid=23 --block=96 key=fill:2208:1 total=[-0.0] bins=[-0.0,-0.0] \
// RUN:   best=zeros:2 n=2208 | FileCheck %s
// CHECK: "total": [-0{{(\.0)?}}], "bins": [-0{{(\.0)?}}, 0{{(\.0)?}}]

__global__ void tally(const int *key, float *total, float *bins, float *best, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    if (key[i] != 1)
      *total += 1;
    bins[key[i]] += i % 2 ? 1.0f : -1.0f;
    best[key[i]] = fminf(best[key[i]], -i);
  }
}
