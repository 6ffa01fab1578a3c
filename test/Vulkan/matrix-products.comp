// RUN: %python %S/compare.py %s %t --tolerance=1e-4
// Products of square matrices with each other, with vectors and with scalars.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  mat3 a = mat3(F4(0), F4(4), 1.0), b = mat3(F4(3), 2.0, F4(1));
  vec3 v = F4(2).xyz;
  put(a * b);
  put(a * v);
  put(v * a);
  put(2.0 * a - b / 4.0);
  a *= transpose(b);
  v *= b;
  put(-a);
  put(v);
}
