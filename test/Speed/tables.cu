// Keys beyond the shared copy go to the buffer itself, in runs or scattered.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 n=2201 counts=zeros:6000 sums=zeros:6000
// RUN: %{run} --grid=67 --block=33 key=random:2201:0:5999 spread=1
// RUN: %{run} --grid=3 --block=1024 key=random:2201:0:3 spread=1999
// RUN: %{run} --grid=23 --block=96 key=fill:2201:1 spread=5000
// RUN: %{run} --grid=2203 --block=1 key=random:2201:0:3 spread=1 --only=cuda --levels=2

__global__ void scatter(const int *key, int *counts, float *sums, int spread, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % 29 != 0) {
    counts[key[i] * spread]++;
    sums[key[i] * spread] += i % 5;
  }
}
