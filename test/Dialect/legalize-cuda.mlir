// RUN: kerf-opt %s --kerf-legalize-cuda | FileCheck %s

module attributes {kerf.source = "msl", kerf.target = "cuda"} {
  // CHECK:     kerf.param "by"
  // CHECK:     kerf.param "kerf_threads"
  // CHECK:     kerf.helper "kerf_outside"
  // CHECK:     kerf.var "i"
  // CHECK:     kerf.constant 31
  kerf.func kernel @shift "shift" -> none {
    %by = kerf.param reference "by" {binding = 0 : i64} : !kerf.ref<ui32, constant, const>
    %i = kerf.param "i" {index = 5 : i32} : !kerf.ref<ui32, thread>
    %0 = kerf.load %by : !kerf.ref<ui32, constant, const>
    %1 = kerf.update shl %i, %0 : !kerf.ref<ui32, thread>, ui32
  }
}
