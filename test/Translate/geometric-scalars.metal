// A scalar stands for a vector of it.
// RUN: %differential %s --threads=2 x=[[1,2,3,4],[5,6,7,8]] out=zeros:2
#include <TargetConditionals.h>
#include <metal_stdlib>
using namespace metal;

kernel void k(device const float4 *x, device float *out, uint i [[thread_position_in_grid]]) {
  out[i] = dot(x[i], 1) + dot(0.5f, x[i].xy) + distance(x[i], 2.0f) + cross(x[i].xyz, 1).x;
  out[i] += TARGET_OS_OSX + TARGET_OS_SIMULATOR;
}
