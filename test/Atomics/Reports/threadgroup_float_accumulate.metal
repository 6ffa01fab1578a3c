// The whole threadgroup adds to one threadgroup float, and since Metal 3 has float atomics only in
// device memory the repair is a compare-exchange loop on its bits.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 samples=iota:32 energy=zeros:2 count=30
#include <metal_stdlib>
using namespace metal;

kernel void group_energy(device const float *samples [[buffer(0)]],
                         device float *energy        [[buffer(1)]],
                         constant uint &count        [[buffer(2)]],
                         uint gid   [[thread_position_in_grid]],
                         uint lid   [[thread_index_in_threadgroup]],
                         uint group [[threadgroup_position_in_grid]])
{
    threadgroup float total;
    if (lid == 0) total = 0.0f;
    threadgroup_barrier(mem_flags::mem_threadgroup);

    if (gid < count)
        total += samples[gid] * samples[gid];
    threadgroup_barrier(mem_flags::mem_threadgroup);

    if (lid == 0) energy[group] = total;
}
