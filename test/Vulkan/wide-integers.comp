// RUN: %python %S/compare.py %s %t
// 64-bit integers.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "Inputs/harness.glsl"

void main() {
  int64_t a = int64_t(I(0)) * I(1) - I(2);
  uint64_t b = pack64(uvec2(U(3), U(0)));
  put(unpack32(a));
  put(unpack32(a >> (ID % 64u)));
  put(unpack32(b * 0x9e3779b97f4a7c15ul >> 7));
  put(unpack32(b / (uint64_t(U(4)) + 1ul)));
  put(unpack32(min(a, int64_t(b)) / 1000l));
  put(uint64_t(a) < b);
  put(ivec2(i64vec2(a, b) >> 20));
  put(float(a));
}
