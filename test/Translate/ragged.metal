// Under dispatchThreads the groups at the far edges are smaller, and their SIMD-groups have no gaps.
// RUN: %differential %s --threads=11,7 --block=8,6 out=zeros:77
#include <metal_stdlib>
using namespace metal;

kernel void ragged(device uint4 *out, uint2 at [[thread_position_in_grid]],
                   uint2 all [[threads_per_grid]], uint2 size [[threads_per_threadgroup]],
                   uint index [[thread_index_in_threadgroup]], uint lane [[thread_index_in_simdgroup]],
                   uint groups [[simdgroups_per_threadgroup]]) {
  out[at.y * all.x + at.x] = uint4(10 * size.x + size.y, index, 100 * groups + lane, simd_sum(1u));
}
