// RUN: %python %S/compare.py %s %t
// Each atomic on a buffer, in ways whose outcome is the same in any order.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  atomicAdd(results.totals[0], I(2));
  atomicMin(results.totals[1], I(2));
  atomicMax(results.totals[2], I(2));
  atomicOr(results.totals[3], 1 << (ID % 19u));
  atomicXor(results.totals[4], I(3));
  atomicAdd(results.totals[5], atomicAdd(results.totals[6], 1));
  atomicAdd(results.totals[7], int(atomicExchange(results.totals[8], 5) == 0));
  atomicAdd(results.totals[16u + U(4) % 16u], -1);
}
