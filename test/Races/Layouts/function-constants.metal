// A stride may be a function constant, or what stands in for one that the host does not set.
// RUN: kerf --check -Wpossible-race -Werror %s 2>&1 | FileCheck %s

#include <metal_stdlib>
using namespace metal;

constant uint rows [[function_constant(0)]];

kernel void sums(device float *out, const device float *x,
                 uint group [[threadgroup_position_in_grid]],
                 uint simd [[simdgroup_index_in_threadgroup]],
                 uint lane [[thread_index_in_simdgroup]]) {
  uint row = group * (is_function_constant_defined(rows) ? rows : 8) + simd;
  float sum = simd_sum(x[row * 32 + lane]);
  if (lane == 0)
    out[row] = sum;
  // CHECK: :[[@LINE-1]]:{{.*}} remark: {{.*}}is_function_constant_defined(rows) ? rows : 8) [assumed-layout]
}
