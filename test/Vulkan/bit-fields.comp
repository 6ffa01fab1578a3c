// RUN: %python %S/compare.py %s %t
// Fields of every width, the empty and the whole ones included.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  int bits = int(ID) % 33, offset = int(U(2) % uint(33 - bits)) % 32;
  put(bitfieldExtract(I(3), offset, bits));
  put(bitfieldExtract(U(3), offset, bits));
  put(bitfieldInsert(I(0), I(4), offset, bits));
  put(bitfieldExtract(I4(0), 4, 12));
  put(bitfieldInsert(uvec4(I4(0)), uvec4(I4(4)), 7, 9));
}
