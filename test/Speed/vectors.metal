// A vector is combined one component at a time. Threadgroup memory is combined in each SIMD-group.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 --grid=23 --block=96 x=random:2208:0:9
// RUN: %{run} --kernel=centroids whole=zeros:1 parts=zeros:10
// RUN: %{run} --kernel=per_group sums=zeros:23
#include <metal_stdlib>
using namespace metal;

kernel void centroids(device const int *x, device float3 *whole, device packed_float3 *parts,
                      uint i [[thread_position_in_grid]]) {
  *whole -= float3(x[i], i % 3, 1);
  parts[x[i]] += float3(1, 2, i % 5);
}

kernel void per_group(device const int *x, device float *sums, uint i [[thread_position_in_grid]],
                      uint local [[thread_position_in_threadgroup]],
                      uint group [[threadgroup_position_in_grid]]) {
  threadgroup float sum;
  if (local == 0)
    sum = 0;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (x[i] % 3)
    sum += x[i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (local == 0)
    sums[group] = sum;
}
