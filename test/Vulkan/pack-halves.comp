// RUN: %python %S/compare.py %s %t
// Halves in a word. The values that are packed are exact, since Vulkan leaves the rounding open.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 a = floor(F4(0) * 128.0) / 128.0;
  put(packHalf2x16(a.xy));
  put(packHalf2x16(a.zw * 4096.0));
  put(unpackHalf2x16(U(2) | 0x04000400u));
  put(unpackHalf2x16(0xfc007bffu ^ (U(3) & 0x80008000u)));
}
