// RUN: %python %S/compare.py %s %t
// Floats taken apart, and those that are not finite.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 a = F4(0);
  put(floatBitsToInt(a));
  put(uintBitsToFloat(floatBitsToUint(a.xyz) ^ 0x80400000u));
  ivec4 exponents;
  put(frexp(a, exponents));
  put(exponents);
  put(ldexp(a, I4(2) >> 28));
  vec4 odd = intBitsToFloat(ivec4(I(0), 0x7f800000, 0x7fc00000, I(1)) | 0x10000000);
  put(isnan(odd));
  put(isinf(odd));
  put(notEqual(odd, odd));
  put(lessThan(odd, vec4(1)));
}
