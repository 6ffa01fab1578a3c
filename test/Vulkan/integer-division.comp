// RUN: %python %S/compare.py %s %t
// Quotients round towards zero. GLSL defines `%` only where neither side is negative.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  int a = I(0), b = I(1) == 0 || I(1) == -1 ? 3 : I(1);
  put(a / b);
  put(U(0) / uint(b));
  put(U(0) % uint(b));
  put((a & 0x7fffffff) % (b & 0xff | 2));
  put(I4(2) / ivec4(7, -7, 2, -65536));
  put((I4(2) & 0xffffff) % 10);
  put(uvec4(I4(2)) % uvec4(1, 3, 256, 0xfffffffeu));
}
