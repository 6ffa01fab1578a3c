// RUN: %python %S/compare.py %s %t --tolerance=1e-4
// Powers and logarithms.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec3 a = F4(0).xyz, positive = abs(F4(4).xyz) + 0.125;
  put(exp(a));
  put(exp2(a));
  put(log(positive));
  put(log2(positive));
  put(pow(positive, a));
  put(sqrt(positive));
  put(inversesqrt(positive));
}
