// RUN: %python %S/compare.py %s %t --tolerance=1e-4
// The geometric functions, which SPIRV-Cross writes out for scalars.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec3 a = F4(0).xyz, n = normalize(F4(4).xyz);
  put(dot(a, n));
  put(cross(a, n));
  put(length(a.xy));
  put(distance(F4(0), F4(4)));
  put(reflect(a, n));
  put(refract(normalize(a), n, 1.25));
  put(faceforward(n, a, F4(2).xyz));
  put(reflect(F(0), sign(F(1))));
  put(faceforward(F(0), F(1), F(2)));
  put(length(F(3)) + normalize(F(4) + 5.0));
}
