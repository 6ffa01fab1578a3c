// A named half constant has its value, also where Clang folds it.
// RUN: kerf-run %s --threads=2 out=zeros:4 | FileCheck %s
// CHECK: {"out": [-2, 0.5, -1, 0.75]}
using namespace metal;
kernel void shift(device float *out, uint i [[thread_position_in_grid]]) {
  const half step = 2.0h, quarter = 0.25h;
  out[2 * i] = i - step;
  out[2 * i + 1] = quarter * float(i + 2);
}
