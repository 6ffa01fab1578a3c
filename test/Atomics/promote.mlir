// A load, an add and a store become one atomic, whose result takes the place of the load.
// RUN: kerf-opt --kerf-promote-atomics %s 2>/dev/null | FileCheck %s

// CHECK: %[[OLD:.*]] = kerf.atomic add {{.*}} {promoted}
// CHECK-NEXT: kerf.var "slot" = %[[OLD]]
// CHECK: kerf.assign
// CHECK-NOT: kerf.assign
kerf.func kernel @k "k" -> none {
  %n = kerf.param "n" : !kerf.ref<!kerf.ptr<si32>>
  %out = kerf.param "out" : !kerf.ref<!kerf.ptr<si32>>
  %0 = kerf.load %n : !kerf.ref<!kerf.ptr<si32>>
  %1 = kerf.deref %0 : !kerf.ptr<si32>
  %2 = kerf.load %1 : !kerf.ref<si32>
  %slot = kerf.var "slot" = %2 : si32 -> !kerf.ref<si32>
  %3 = kerf.load %out : !kerf.ref<!kerf.ptr<si32>>
  %4 = kerf.load %slot : !kerf.ref<si32>
  %5 = kerf.subscript %3[%4] : (!kerf.ptr<si32>, si32) -> !kerf.ref<si32>
  %6 = kerf.index thread[0] : ui32
  %7 = kerf.cast convert %6 {kerf.implicit} : (ui32) -> si32
  %8 = kerf.assign %5, %7 : !kerf.ref<si32>, si32
  %9 = kerf.load %n : !kerf.ref<!kerf.ptr<si32>>
  %10 = kerf.deref %9 : !kerf.ptr<si32>
  %11 = kerf.load %slot : !kerf.ref<si32>
  %12 = kerf.constant {digits = "1"} 1 : si32
  %13 = kerf.binary add %11, %12 : (si32, si32) -> si32
  %14 = kerf.assign %10, %13 : !kerf.ref<si32>, si32
}
