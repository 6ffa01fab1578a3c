// Three threads each add 2 to one float that starts at -5, so the result must be 1, in the same
// float buffer.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --threads=3 total=[-5]
#include <metal_stdlib>
using namespace metal;

kernel void bump(device float* total) {
    total[0] += 2;
}
