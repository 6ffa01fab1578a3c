// RUN: kerf %s -o %t.cu --host=%t.cuh
// DEFINE: %{given} = --threads=6 sky=iota:2x2x6 depth=iota:2x2 o=zeros:30
// RUN: kerf-run %s %{given} > %t.before && FileCheck %s < %t.before
// RUN: kerf-run %t.cu %{given} | cmp - %t.before
// RUN: %if nvcc %{ echo '#include "%t.cuh"' | cat %t.cu - > %t.all.cu && nvcc -c %t.all.cu -o %t.o %}

#include <metal_stdlib>
using namespace metal;

// Each direction is towards the upper right texel of a face, which is its second.
// CHECK: [4, 20, 36, 52, 68, 84, 8, 24, 40, 56, 72, 88, 0, 4, 8, 12, 12, 12, 6, 6, 6, 6, 6, 6, 3, 3, 3, 3, 3, 3]
// kerf: grid=1 block=6
kernel void k(texturecube<float> sky, depth2d<float> depth, device int *o, uint i [[thread_position_in_grid]]) {
  const float3 to[6] = {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}};
  constexpr sampler nearest, smooth(filter::linear);
  o[i] = sky.sample(nearest, to[i], level(0)).x;
  o[i + 6] = sky.read(uint2(0, 1), i).x;
  o[i + 12] = depth.read(uint2(min(i, 3u) % 2, min(i, 3u) / 2));
  o[i + 18] = depth.sample(smooth, float2(0.5f));
  o[i + 24] = is_null_texture(sky) ? 0 : sky.get_width() + depth.get_num_mip_levels();
}
