// The author's atomics are combined only on request.
// RUN: kerf %s | cmp - %s
// RUN: kerf %s --tune-atomics -o %t.metal
// RUN: FileCheck %s < %t.metal
// RUN: kerf %t.metal --tune-atomics | cmp - %t.metal
// RUN: %differential %s --kerf=--tune-atomics --levels=1,2 --seeds=1 --threads=2201 --block=96 \
// RUN:   x=random:2201:-9:9 total=[0] highest=fill:8:-99
#include <metal_stdlib>
using namespace metal;

kernel void tally(device const int *x, volatile device atomic_uint *total, device atomic_int *highest,
                  uint i [[thread_position_in_grid]]) {
  // CHECK: {{^ *}}kerf_accumulate(total_part, total, -
  atomic_fetch_sub_explicit(total, 2, memory_order_relaxed);
  // CHECK: {{^ *}}kerf_accumulate_table(highest_table,
  atomic_fetch_max_explicit(&highest[i % 8], x[i], memory_order_relaxed);
}
