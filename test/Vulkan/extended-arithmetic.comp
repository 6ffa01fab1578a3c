// RUN: %python %S/compare.py %s %t
// Carries, borrows and the high halves of products.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  uint carry, high, low;
  put(uaddCarry(U(0), U(1), carry));
  put(carry);
  put(usubBorrow(U(0), U(1), carry));
  put(carry);
  umulExtended(U(0), U(1), high, low);
  put(uvec2(high, low));
  ivec4 highs, lows;
  imulExtended(I4(0), I4(1), highs, lows);
  put(highs);
  put(lows);
  uvec2 carries;
  put(uaddCarry(uvec2(I4(0)), uvec2(I4(1)), carries));
  put(carries);
}
