// RUN: %python %S/compare.py %s %t
// Clamping and blending, with scalars in place of vectors.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 a = F4(0), b = F4(4);
  put(clamp(a, -1.0, 2.0));
  put(mix(a, b, 0.25));
  put(step(0.5, a));
  put(smoothstep(-2.0, 3.0, b));
  put(sign(a) * min(a, 1.0) + max(a, b));
  put(fma(a, b, a.wzyx));
  put(clamp(I4(0), -5, 40));
  put(sign(I4(0)));
  put(max(uvec4(I4(0)), 31u));
}
