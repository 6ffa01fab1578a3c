// RUN: %python %S/compare.py %s %t --tolerance=1e-3
// Vulkan allows the inverse functions large errors, and lavapipe takes some of that.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec2 a = F4(0).xy, unit = F4(4).xy / 4.5;
  put(sin(a));
  put(cos(a));
  put(tan(unit));
  put(asin(unit));
  put(acos(unit));
  put(atan(a));
  put(atan(a, unit));
  put(sinh(a) + cosh(a) + tanh(a));
  put(asinh(a) + acosh(abs(a) + 1.0) + atanh(unit));
  put(degrees(a) + radians(a));
}
