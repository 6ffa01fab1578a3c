// RUN: %python %S/compare.py %s %t
// GLSL's signed arithmetic wraps.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  int a = I(0), b = I(1);
  put(a + b);
  put(a - b);
  put(a * b);
  put(-a);
  put(abs(a));
  put(U(0) * U(1) - U(2));
  put(a < b);
  put(U(0) < U(1));
  put(min(a, b) ^ int(max(U(0), U(1))));
  put(I(2) * 1664525 + 1013904223);
}
