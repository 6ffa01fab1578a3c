// RUN: %python %S/compare.py %s %t
// A tree reduction in shared memory.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

shared vec2 partial[32];

void main() {
  uint lane = gl_LocalInvocationID.x;
  partial[lane] = F4(0).xy;
  barrier();
  for (uint width = 16u; width > 0u; width >>= 1) {
    if (lane < width)
      partial[lane] += partial[lane + width];
    barrier();
  }
  put(partial[0]);
}
