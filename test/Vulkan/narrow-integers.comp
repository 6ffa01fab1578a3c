// RUN: %python %S/compare.py %s %t
// 8-bit and 16-bit integers, which GLSL does not promote.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "Inputs/harness.glsl"

void main() {
  i8vec4 bytes = unpack8(I(2));
  u16vec2 shorts = unpack16(U(3));
  put(ivec4(bytes));
  put(ivec4(bytes * bytes.wzyx + int8_t(100)));
  put(pack32(u8vec4(bytes) >> uint8_t(3)));
  put(uvec2(shorts - shorts.yx));
  put(ivec2(i16vec2(shorts) >> int16_t(5)));
  int16_t sum = int16_t(I(0));
  sum += int16_t(I(1));
  put(int(sum));
  put(lessThan(bytes, i8vec4(0)));
}
