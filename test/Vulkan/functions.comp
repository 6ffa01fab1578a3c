// RUN: %python %S/compare.py %s %t --optimize
// Loops and out parameters after spirv-opt, which leaves phi nodes and no variables.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

int greatestDivisor(int a, int b) {
  while (b != 0) {
    int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

void order(inout float low, inout float high, out bool moved) {
  float first = low;
  moved = high < low;
  low = min(low, high);
  high = max(first, high);
}

void main() {
  put(greatestDivisor(I(2) & 0xfff, I(3) & 0xff));
  vec4 v = F4(0);
  bool moved;
  for (int round = 0; round < 3; ++round)
    for (int k = 0; k < 3; ++k)
      order(v[k], v[k + 1], moved);
  put(v);
  put(moved);
}
