// Two atomics do not race, but clearing a total that others add to earns a warning.
// RUN: kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include <metal_stdlib>
using namespace metal;

kernel void reset(device atomic_uint *n, uint i [[thread_position_in_grid]]) {
  if (i == 0)
    atomic_store_explicit(n, 0, memory_order_relaxed);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}may wipe out{{.*}} [possible-race]
  threadgroup_barrier(mem_flags::mem_device);
  atomic_fetch_add_explicit(n, 1, memory_order_relaxed);
}
