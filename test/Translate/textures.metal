// Textures are read, sampled and written.
// RUN: %differential %s --threads=5,3 image=random:5x3:0:1 volume=random:2x2x2:0:1 result=zeros:5x3
#include <metal_stdlib>
using namespace metal;

kernel void blend(texture2d<float> image, texture3d<float> volume,
                  texture2d<float, access::write> result, uint2 at [[thread_position_in_grid]]) {
  constexpr sampler smooth(filter::linear, address::repeat);
  constexpr sampler texels(coord::pixel, address::clamp_to_zero);
  float2 place = float2(at) / float2(image.get_width(), image.get_height());
  result.write(image.read(at) + image.sample(smooth, place) +
                   image.sample(texels, float2(at) - 0.5) + volume.sample(smooth, float3(place, 0.3)),
               at);
}
