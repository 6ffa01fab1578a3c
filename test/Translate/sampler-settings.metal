// RUN: not kerf %s --to=cuda 2>&1 | FileCheck %s

#include <metal_stdlib>
using namespace metal;

kernel void k(texture2d<float> image, device float4 *o, uint i [[thread_position_in_grid]]) {
  // CHECK: :[[@LINE+1]]:{{.*}}: error: a sampler with 'filter::bicubic' cannot be translated to CUDA [untranslatable]
  constexpr sampler smooth(filter::bicubic);
  o[i] = image.sample(smooth, float2(0.5f));
}

kernel void corners(texturecube<float> sky, sampler s, device float4 *o, uint i [[thread_position_in_grid]]) {
  // CHECK: :[[@LINE+1]]:{{.*}}: error: a gather or an atomic on a cube cannot be translated to CUDA
  o[i] = sky.gather(s, float3(1, 0, 0));
}
