// RUN: kerf-run %s --threads=2,1 from=iota:2x2 to=zeros:2x1 | FileCheck %s
// CHECK: {"to": {{\[\[}}6, 7, 8, 9], [7, 6, 5, 4]]}
// RUN: %differential %s --threads=2,1 from=iota:2x2 to=zeros:2x1
using namespace metal;
kernel void k(texture2d<float> from, texture2d<float, access::write> to,
              uint2 at [[thread_position_in_grid]]) {
  constexpr sampler smooth(filter::linear);
  to.write(at.x == 0 ? from.sample(smooth, float2(0.5)) : from.read(at).wzyx, at);
}
