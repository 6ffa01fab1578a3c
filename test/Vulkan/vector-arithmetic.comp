// RUN: %python %S/compare.py %s %t
// Operators on vectors, also with a scalar on either side.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 a = F4(0), b = F4(4);
  put(a + b * 2.0);
  put(1.0 - a / (abs(b) + 1.0));
  put(-a.xyz * b.w);
  a *= b;
  a.yz -= 0.5;
  put(a++);
  put(a);
  put(I4(0) * I4(4) + 3);
  put(~I4(0) ^ (I4(2) >> 3));
  put(uvec4(I4(0)) / (uvec4(I4(4)) >> 20 | 1u));
}
