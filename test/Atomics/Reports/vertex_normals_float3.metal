// Triangles sharing a vertex lose vector adds, which must become three atomic float adds that
// respect the 16-byte stride of float3.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --threads=3 'position=[[0,0,0],[1,0,0],[0,1,0],[0,0,2]]' corner=[0,1,2,0,2,3,0,3,1] normal=zeros:4
#include <metal_stdlib>
using namespace metal;

kernel void accumulate_normals(device const packed_float3 *position [[buffer(0)]],
                               device const uint *corner            [[buffer(1)]],
                               device float3 *normal                [[buffer(2)]],
                               uint tri [[thread_position_in_grid]])
{
    float3 a = float3(position[corner[3 * tri + 0]]);
    float3 b = float3(position[corner[3 * tri + 1]]);
    float3 c = float3(position[corner[3 * tri + 2]]);
    float3 face = cross(b - a, c - a);

    for (uint k = 0; k < 3; k++)
        normal[corner[3 * tri + k]] += face;
}
