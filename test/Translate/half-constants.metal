// Named constants of a type that CUDA cannot make `constexpr`.
// RUN: %differential %s --threads=2 x=[1,2] out=zeros:2
#include <metal_stdlib>
using namespace metal;

#define LARGEST MAXHALF
constant half gain = 0.5h;

kernel void k(device const float *x, device float *out, uint i [[thread_position_in_grid]]) {
  out[i] = max(half2(-LARGEST), half2(x[i], 0)).x * gain;
}
