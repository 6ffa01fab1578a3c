// A tile of 64 KiB does not fit in threadgroup memory.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <metal_stdlib>
using namespace metal;

#define SIDE 64

// 64 threads in a group, one for each row of a tile
kernel void transpose_tiles(device const float4 *in [[buffer(0)]],
                            device float4 *out      [[buffer(1)]],
                            uint row   [[thread_position_in_threadgroup]],
                            uint group [[threadgroup_position_in_grid]])
{
    // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} needs 65536 bytes {{.*}} allows 32768 bytes; the largest is 'tile'
    threadgroup float4 tile[SIDE][SIDE];
    const uint base = group * SIDE * SIDE + row * SIDE;

    for (uint c = 0; c < SIDE; c++) tile[row][c] = in[base + c];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint c = 0; c < SIDE; c++) out[base + c] = tile[c][row];
}
