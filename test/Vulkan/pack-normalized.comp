// RUN: %python %S/compare.py %s %t
// Packing clamps and rounds; unpacking takes the lowest signed value to -1.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 a = F4(0) / 3.0 + 1.0e-4;
  put(packUnorm4x8(a));
  put(packSnorm4x8(a));
  put(packUnorm2x16(a.xy));
  put(packSnorm2x16(a.zw));
  for (int k = 0; k < 3; k += 2) {
    put(unpackUnorm4x8(U(k)));
    put(unpackSnorm4x8(U(k)));
    put(unpackUnorm2x16(U(k)));
    put(unpackSnorm2x16(U(k)));
  }
}
