// RUN: %python %S/compare.py %s %t
// Swizzles as values and as places, also where the two overlap.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  vec4 v = F4(0);
  v.wzyx = v;
  put(v);
  v.xy = v.yx + v.zz;
  put(v);
  v.zx *= v.xz;
  put(v.rrba.wzx);
  v[U(2) % 4u] = 9.0;
  put(v[U(3) % 4u]);
  put(vec4(v.zy, F(4), 1).wxzy);
  ivec3 n = I4(0).zyx;
  n.zy = n.xx - n.yz;
  put(n);
}
