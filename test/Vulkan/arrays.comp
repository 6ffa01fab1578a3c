// RUN: %python %S/compare.py %s %t
// Arrays are values: they are copied, passed, returned and compared.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

const int primes[5] = int[](2, 3, 5, 7, 11);
float[3] reversed(float values[3]) { return float[](values[2], values[1], values[0]); }

void main() {
  float a[3] = float[](F(0), F(1), F(2));
  float b[3] = reversed(a);
  a[U(2) % 3u] = 0.5;
  put(vec3(a[0], a[1], a[2]) + 8.0 * vec3(b[0], b[1], b[2]));
  put(a == reversed(b));
  int grid[2][5] = int[][](primes, primes);
  grid[ID & 1u][ID % 5u] += I(0);
  for (int k = 0; k < grid[0].length(); ++k)
    put(grid[0][k] - 2 * grid[1][k] + primes[ID % 5u]);
}
