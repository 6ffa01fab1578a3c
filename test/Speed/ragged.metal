// Under dispatchThreads the groups at the edges are smaller. As CUDA, their idle threads must still
// reach the commit.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 x=random:4000:0:255 total=[0] \
// DEFINE:   bins=zeros:256 out=zeros:4000 count=[0] --unordered=out
// RUN: %{run} --threads=2201 --block=33
// RUN: %{run} --threads=2201 --block=1024
// RUN: %{run} --threads=61,37 --block=16,16
// RUN: %{run} --threads=131,5,4 --block=4,2,3
// RUN: %{run} --threads=3 --block=1
#include <metal_stdlib>
using namespace metal;

kernel void survey(device const uchar *x, device float *total, device uint *bins, device uint *out,
                   device uint *count, uint3 at [[thread_position_in_grid]],
                   uint3 size [[threads_per_grid]], uint3 group [[threads_per_threadgroup]],
                   uint flat [[thread_index_in_threadgroup]]) {
  uint i = (at.z * size.y + at.y) * size.x + at.x;
  *total += x[i] + flat % 7;
  bins[x[i]] += group.x + group.y;
  if (x[i] > 99)
    out[(*count)++] = i;
}
