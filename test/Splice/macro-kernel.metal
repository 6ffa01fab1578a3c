// A kernel that a macro defines is written out to be repaired; its clean sibling is not.
// RUN: kerf -O0 %s | grep -v '^//' | FileCheck %s
// RUN: %differential %s --kernel=add_all --threads=8 out=[0]
#include <metal_stdlib>
using namespace metal;

#define ADD(name, index)                                                       \
  kernel void add_##name(device int *out, uint i [[thread_position_in_grid]]) { \
    out[index] += 2;                                                           \
  }
ADD(own, i)
ADD(all, 0)
// CHECK: ADD(own, i)
// CHECK-NEXT: kernel void add_all(
// CHECK-NEXT: atomic_fetch_add_explicit
