// An atomic load followed by an atomic store is still a lost update, and the pair must become one
// atomic fetch-add.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --threads=20 ballot=random:20:0:3 weight=iota:20 tally=zeros:4
#include <metal_stdlib>
using namespace metal;

kernel void tally_votes(device const ushort *ballot [[buffer(0)]],
                        device const uint *weight   [[buffer(1)]],
                        device atomic_uint *tally   [[buffer(2)]],
                        uint voter [[thread_position_in_grid]])
{
    device atomic_uint *box = &tally[ballot[voter]];
    uint sofar = atomic_load_explicit(box, memory_order_relaxed);
    atomic_store_explicit(box, sofar + weight[voter], memory_order_relaxed);
}
