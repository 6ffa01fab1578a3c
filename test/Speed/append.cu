// Slots come from one reservation for each block, and none is left empty or given twice.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 --unordered=out x=random:2300:-9:9 \
// DEFINE:   out=zeros:7000 count=[3] n=2201
// RUN: %{run} --kernel=positive --grid=67 --block=33
// RUN: %{run} --kernel=positive --grid=3 --block=1024
// RUN: %{run} --kernel=positive --grid=2 --block=1
// RUN: %{run} --kernel=several --grid=23 --block=96 --kerf=--tune-atomics
// RUN: %{run} --kernel=in_loop --grid=23 --block=96
// RUN: kerf %s -O1 -Rpass 2>&1 >/dev/null | grep -F '[pass]' | FileCheck %s

__global__ void positive(const int *x, int *out, int *count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > 0)
    out[(*count)++] = i; // CHECK: one reservation for each block
}

__global__ void several(const int *x, int *out, int *count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float v = x[i];
  if (v * v - 0.5f * i < -100)
    return;
  int length = x[i] & 3;
  int first = atomicAdd(count, length);
  for (int k = 0; k < length; ++k)
    out[first + k] = i + k;
}

__global__ void in_loop(const int *x, int *out, int *count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; i < n && k < x[i] / 4; ++k)
    out[(*count)++] = i; // CHECK: cannot tell beforehand how many slots
}
