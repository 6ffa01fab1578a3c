// RUN: %python %S/compare.py %s %t
// Shifts of each signedness, by every count below the width.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  uint count = ID % 32u;
  put(I(0) << count);
  put(I(0) >> count);
  put(U(0) >> count);
  put(U(1) << int(count));
  put(I4(0) >> (I4(4) & 31));
  put(uvec4(I4(0)) << count);
  put(U(2) << count | U(2) >> (32u - count & 31u));
}
