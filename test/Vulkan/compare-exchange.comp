// RUN: %python %S/compare.py %s %t
// A float sum by compare-exchange. The terms are multiples of 1/1024, so their order does not matter.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

void main() {
  int seen = 0, expected;
  do {
    expected = seen;
    int sum = floatBitsToInt(intBitsToFloat(expected) + F(0));
    seen = atomicCompSwap(results.totals[0], expected, sum);
  } while (seen != expected);
  if (atomicCompSwap(results.totals[1], 0, 7) == 0)
    atomicAdd(results.totals[2], 1);
}
