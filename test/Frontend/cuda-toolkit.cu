// A file whose host code needs the toolkit still has kerf's cooperative groups, which translate.

// REQUIRES: nvcc
// RUN: kerf %s -o %t.metal
// RUN: kerf-run %t.metal --grid=1 --block=8 out=zeros:8 | FileCheck %s
// CHECK: [7, 6, 5, 4, 3, 2, 1, 0]

#include <cooperative_groups.h>
#include <thrust/version.h>

// A member may share its name with a built-in variable.
constexpr auto where = &cudaLaunchConfig_t::gridDim;

__managed__ int last = 7;

__global__ void reverse(int *out) {
  __shared__ int values[8];
  auto block = cooperative_groups::this_thread_block();
  values[block.thread_rank()] = block.thread_rank();
  block.sync();
  out[threadIdx.x] = values[last - threadIdx.x];
}
