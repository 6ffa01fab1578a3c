// Vectors, swizzles, packed vectors and matrices, with MSL's layout and its library.
// RUN: %differential %s --threads=3 v=iota:3 p=iota:3 out=zeros:3 bits=zeros:3
#include <metal_stdlib>
using namespace metal;

constant float3 luma = float3(0.25, 0.5, 0.125);
constant float2x2 turn = float2x2(float2(0, 1), float2(-1, 0));

kernel void vectors(device float3 *v, device packed_float3 *p, device float4 *out, device uint4 *bits,
                    uint i [[thread_position_in_grid]]) {
  float3 a = v[i], b = p[i];
  a.zx += b.xy * 2;
  a.gb = (turn * a.rg).yx;
  p[i] = cross(a, b + 1) - a[i];
  float4 wide = float4(a.xy, dot(a, luma), length(b));
  float3x3 m = float3x3(a, b, luma) * transpose(float3x3(2));
  wide += float4(1, m * luma) + select(float4(1), clamp(wide, 0.0, 4.0), wide > 3);
  out[i] = mix(wide, abs(-wide.wzyx), 0.25) + float4(half4(wide) * 0.5h) + all(a < 99);
  bits[i] = (as_type<uint4>(float4(i)) >> 23) + uint4(int4(wide) % 3 == 0) + popcount(uint4(i + 5));
}
