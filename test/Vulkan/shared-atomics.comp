// RUN: %python %S/compare.py %s %t
// A histogram and unsigned extremes in shared memory.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

shared uint bins[8], low, high, common_bits;

void main() {
  uint lane = gl_LocalInvocationID.x;
  if (lane < 8u)
    bins[lane] = 0u;
  if (lane == 0u) {
    low = common_bits = ~0u;
    high = 0u;
  }
  barrier();
  atomicAdd(bins[U(2) >> 29], 1u);
  atomicMin(low, U(3));
  atomicMax(high, U(3));
  atomicAnd(common_bits, U(4) | 0xf0f0u);
  barrier();
  put(uvec4(bins[lane % 8u], low, high, common_bits));
}
