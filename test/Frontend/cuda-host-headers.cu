// The host's headers and the prelude's overloads live together.
// RUN: kerf-run %s --threads=1 p=[-9,0,0] -DType=Anything | FileCheck %s
// CHECK: {"p": [-9, 3, 81]}
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>
using namespace std;

__global__ void k(float *p) {
  assert(!isnan(p[0]));
  p[1] = std::min(sqrt(abs(p[0])), 4.0f);
  p[2] = max(pow(p[0], 2), 1.0);
}
