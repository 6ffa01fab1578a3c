// RUN: %python %S/compare.py %s %t
// Vectors of bool.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 a = F4(0), b = F4(4);
  bvec4 less = lessThan(a, b);
  put(less);
  put(not(greaterThanEqual(I4(0), I4(1))));
  put(lessThanEqual(uvec4(I4(0)), uvec4(I4(1))));
  put(any(less));
  put(all(less.xy));
  put(I4(0).xy == I4(0).yx);
  put(a != b);
  put(mix(a, b, less));
  put(mix(I4(0), I4(4), equal(less, less.wzyx)));
  put(vec4(less));
}
