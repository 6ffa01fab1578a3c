// A position in the grid that is divided by a size names the threadgroup.
// RUN: kerf --check --format=text %s | FileCheck %s
// RUN: not kerf --check --format=text --grid=2,2 --block=8,8 %s 2>/dev/null \
// RUN:   | FileCheck %s --check-prefix=STATED

#include <metal_stdlib>
using namespace metal;

// CHECK: firsts: possible-race
kernel void firsts(device float *out, const device float *in, constant uint &size,
                   uint id [[thread_position_in_grid]],
                   uint lid [[thread_position_in_threadgroup]]) {
  float sum = 0;
  for (uint i = 0; lid + i < size; ++i)
    sum += in[id + i];
  if (lid == 0)
    out[id / size] = sum;
}

// CHECK: tiles: possible-race
// STATED: tiles: error
kernel void tiles(device float *out, constant uint &n, uint2 id [[thread_position_in_grid]],
                  uint2 lid [[thread_position_in_threadgroup]]) {
  uint2 at = id / 32 * 32 + lid;
  out[at.x * n + at.y] = id.x;
}

// Its rows would mix their sums, so a threadgroup has one.
// CHECK: rows: possible-race
// STATED: rows: error
kernel void rows(device float *out, const device float *in, uint2 id [[thread_position_in_grid]],
                 uint lane [[thread_index_in_simdgroup]]) {
  threadgroup float sums[32];
  float sum = simd_sum(in[id.y * 1024 + id.x]);
  if (lane == 0)
    sums[id.x / 32] = sum;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  out[id.y * 1024 + id.x] = simd_sum(sums[lane]);
}
