// A sum is right in blocks of any size, on either side of the size at which blocks combine.
// DEFINE: %{sum} = %differential %s --levels=1,2 --seeds=1 x=random:2500:-9:9 total=[-5]
// RUN: %{sum} --grid=2203 --block=1 n=2201
// RUN: %{sum} --grid=67 --block=33 n=2201
// RUN: %{sum} --grid=27 --block=96 n=2201
// RUN: %{sum} --grid=3 --block=1024 n=2500
// RUN: %{sum} --grid=3 --block=33 n=70
// RUN: kerf %s -O1 | FileCheck %s --match-full-lines

// CHECK:      __global__ void sum(const int *x, float *total, int n) {
// CHECK-NEXT:   kerf_partial<kerf_sum, float> total_part = kerf_begin<float>(kerf_sum());
// CHECK-NEXT:   int i = blockIdx.x * blockDim.x + threadIdx.x;
// CHECK-NEXT:   if (i < n) {
// CHECK-NEXT:     kerf_accumulate(total_part, total, x[i]);
// CHECK-NEXT:   }
// CHECK-NEXT:   kerf_commit_block(total_part);
__global__ void sum(const int *x, float *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  *total += x[i];
}
