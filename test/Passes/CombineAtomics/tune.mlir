// RUN: kerf-opt %s --kerf-combine-atomics=tune-atomics=true --verify-diagnostics | FileCheck %s

// The option extends combining to the author's own atomics.
// CHECK-NOT: kerf.atomic
// CHECK: kerf.helper "kerf_commit_block"
kerf.func kernel @k "k" -> none {
  %total = kerf.param "total" : !kerf.ref<!kerf.ptr<ui32>>
  %0 = kerf.load %total : !kerf.ref<!kerf.ptr<ui32>>
  %1 = kerf.index thread[0] : ui32
  %2 = kerf.atomic add %0, %1 : (!kerf.ptr<ui32>, ui32) -> ui32
}
