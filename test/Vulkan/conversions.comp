// RUN: %python %S/compare.py %s %t
// Conversions between scalars and between vectors.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 a = F4(0) * 1000.5;
  put(ivec4(a));
  put(uvec4(abs(a) * 1.0e6));
  put(vec4(I4(0)));
  put(vec4(uvec4(I4(0))));
  put(bvec4(I4(0)));
  put(bool(trunc(F(0))));
  put(float(U(0)) - float(I(0) < 0));
  put(uvec2(ivec2(a.zw)) >> 4);
}
