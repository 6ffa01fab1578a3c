// RUN: %python %S/compare.py %s %t
// A prefix sum in a function, which reaches shared memory as a global.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

shared uint sums[2][32];
uint scan(uint value) {
  uint lane = gl_LocalInvocationID.x, from = 0u;
  sums[0][lane] = value;
  barrier();
  for (uint gap = 1u; gap < 32u; gap *= 2u) {
    sums[1u - from][lane] = sums[from][lane] + (lane >= gap ? sums[from][lane - gap] : 0u);
    from = 1u - from;
    barrier();
  }
  return sums[from][lane];
}

void main() { put(scan(U(2))); }
