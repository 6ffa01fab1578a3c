// Vectors are updated by component, also through swizzles and when packed.
// RUN: %differential %s --threads=24 'v=[[0,0,0,0],[1,1,1,1],[0,0,0,0],[0,0,0,0]]' \
// RUN:   'p=[[0,0,0],[1,2,3]]' 'w=[[0,0],[5,5]]' 'c=[[1,2,3,4]]' 'h=[[0,1]]'
#include <metal_stdlib>
using namespace metal;

kernel void k(device float4 *v, device packed_float3 *p, device int2 *w, device uchar4 *c,
              device half2 *h, uint i [[thread_position_in_grid]]) {
  v[0].y += 1;
  v[0].zx -= float2(1, i);
  v[1] = max(v[1], float4(i, -1, 2, i % 3));
  v[2] = clamp(v[2] + float4(1, 2, 0.25, 0), 0, 20);
  if (v[3].w < 5)
    v[3].w += 1;
  p[1] += float3(i, 1, 2) * 2;
  w[0]++;
  w[1][i & 1] ^= i;
  c[0] = c[0] * 3 + 1;
  h[0] += half2(0.5h, 2.0h);
}
