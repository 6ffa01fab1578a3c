// RUN: %python %S/compare.py %s %t --tolerance=1e-4
// Matrices that are not square, and conversions between shapes.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  mat2x4 tall = mat2x4(F4(0), F4(4));
  mat4x2 wide = transpose(tall);
  put(wide * tall);
  put(tall * F4(1).xy);
  put(F4(2) * tall);
  put(mat3(tall));
  put(mat2(outerProduct(F4(0).xyz, F4(4).xy)));
  put(matrixCompMult(mat2(wide), mat2(F(7))));
  wide[U(2) % 4u][U(3) % 2u] = 7.0;
  put(wide * vec4(1, 2, 3, 4));
  put(mat2(wide) == transpose(mat2(tall)));
}
