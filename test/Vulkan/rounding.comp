// RUN: %python %S/compare.py %s %t
// Rounding of halves and of negative numbers.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 a = floor(F4(0) * 4.0) / 4.0;
  put(floor(a));
  put(ceil(a));
  put(trunc(a));
  put(roundEven(a));
  put(fract(a));
  put(mod(a, 1.5));
  put(mod(a.x, -0.75));
  vec4 whole;
  put(modf(a, whole));
  put(whole);
}
