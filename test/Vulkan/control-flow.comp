// RUN: %python %S/compare.py %s %t
// Loops and switches with early exits, and operators that skip their right side.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

bool noted(int value) {
  put(value);
  return value > 0;
}

void main() {
  int steps = 0;
  for (uint n = ID + 1u; n != 1u; ++steps)
    n = (n & 1u) == 0u ? n / 2u : 3u * n + 1u;
  put(steps);
  int k = 0;
  do {
    if (I(k) < 0)
      continue;
    switch (I(k) & 7) {
    case 0: put(10);
    case 1: put(11); break;
    case 7: return;
    default: put(12);
    }
  } while (++k < 8);
  while (noted(I(--k)) && k > 4 || k == 7) {}
}
