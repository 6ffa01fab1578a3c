// RUN: %python %S/compare.py %s %t
// Counting and finding bits, in zero and in negative numbers too.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  put(bitCount(I4(0)));
  put(findLSB(I4(0)));
  put(findMSB(I4(0)));
  put(findMSB(uvec4(I4(0))));
  put(bitfieldReverse(I4(0)));
  put(findLSB(U(0)) + 100 * findMSB(I(1)) + 10000 * findMSB(U(1)));
  put(bitCount(U(0)) + bitfieldReverse(U(1)));
}
