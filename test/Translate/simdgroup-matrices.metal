// A product of SIMD-group matrices, against plain loops; and the shuffles that fill.
// RUN: kerf %s 2>/dev/null | cmp - %s
// RUN: kerf %s -o %t.cu -Werror
// DEFINE: %{values} = --threads=64 --block=64 a=random:256:-9:9 b=random:256:-9:9 wrong=fill:64:-1
// RUN: kerf-run %s %{values} | FileCheck %s
// RUN: kerf-run %t.cu %{values} | FileCheck %s
// CHECK: "wrong": [0{{(, 0)*}}]
#include <metal_stdlib>
using namespace metal;

// kerf: block=64
kernel void product(device const int *a, device const int *b, device int *wrong,
                    uint t [[thread_index_in_threadgroup]], uint lane [[thread_index_in_simdgroup]],
                    uint group [[simdgroup_index_in_threadgroup]]) {
  threadgroup half left[256];
  threadgroup float right[256], result[128];
  for (uint i = t; i < 256; i += 64) {
    left[i] = a[i];
    right[i] = b[i];
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  simdgroup_half8x8 x;
  simdgroup_float8x8 y, sum = make_filled_simdgroup_matrix<float, 8>(100.0f);
  for (uint k = 0; k < 16; k += 8) {
    simdgroup_load(x, left, 16, ulong2(k, 8 * group));
    simdgroup_load(y, right + k, 16, 0, /*transpose=*/true);
    simdgroup_multiply_accumulate(sum, x, y, sum);
  }
  sum.thread_elements()[1] += 1;
  simdgroup_store(sum * simdgroup_float8x8(2), result + 64 * group);

  int errors = 0;
  for (uint i = lane; i < 64; i += 32) {
    int expected = 100 + i % 2;
    for (uint k = 0; k < 16; ++k)
      expected += a[(8 * group + i / 8) * 16 + k] * b[i % 8 * 16 + k];
    errors |= result[64 * group + i] != 2 * expected;
  }
  errors |= 2 * (simd_shuffle_and_fill_up(lane, lane + 100, 3, 8) != (lane % 8 < 3 ? lane + 105 : lane - 3));
  errors |= 4 * (simd_shuffle_and_fill_down(lane, lane + 100, 3) != (lane > 28 ? lane + 71 : lane + 3));
  wrong[t] = errors;
}
