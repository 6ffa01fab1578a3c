// RUN: %python %S/compare.py %s %t --tolerance=1e-4
// Determinants and inverses, of matrices that a heavy diagonal keeps well conditioned.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  mat4 m = mat4(F4(0), F4(4), F4(1).wzyx, F4(3).yxwz) + mat4(20.0);
  put(determinant(mat2(m)));
  put(determinant(mat3(m)));
  put(determinant(m));
  put(inverse(mat2(m)));
  put(inverse(mat3(m)));
  put(inverse(m));
}
