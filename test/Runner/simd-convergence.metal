// A SIMD function covers the lanes that are on the same path in the same iteration.
// RUN: kerf-run %s --threads=6 out=zeros:6 --seed=1,2,3 | FileCheck %s
// RUN: kerf-run %s --threads=6 out=zeros:6 --serial | FileCheck %s --check-prefix=ONCE
// CHECK-COUNT-3: {"out": {{\[\[}}6, 6, 0, 0], [9, 6, 11, 1], [6, 6, 14, 2], [9, 6, 0, 3], [6, 6, 11, 4], [9, 6, 14, 5]]}
// ONCE: [9, 6, 14, 5]]}
using namespace metal;
kernel void k(device uint4 *out, uint i [[thread_position_in_grid]]) {
  uint4 r = 0;
  if (i % 2)
    r.x = simd_sum(i);
  else
    r.x = simd_sum(i);
  r.y = simd_sum(1u);
  for (uint round = 0; round < i % 3; ++round)
    r.z += simd_sum(1u) + (round == 0 ? simd_max(i) + 2 : 1);
  r.w = simd_prefix_exclusive_sum(1u);
  out[i] = r;
}
