// The pass by itself: a function is copied for each space that it is given.
// RUN: kerf-opt --kerf-infer-address-spaces %s | FileCheck %s

// CHECK: kerf.func @touch "touch"
// CHECK-NEXT: !kerf.ref<f32, thread>
// CHECK: kerf.func @[[COPY:.*]] "touch"
// CHECK-NEXT: !kerf.ref<f32, threadgroup>
kerf.func @touch "touch" -> none {
  %x = kerf.param reference "x" : !kerf.ref<f32>
}

kerf.func kernel @both "both" -> none {
  %own = kerf.var "own" -> !kerf.ref<f32>
  %tile = kerf.var shared "tile" -> !kerf.ref<f32>
  // CHECK: kerf.call @touch(%own)
  %0 = kerf.call @touch(%own) : (!kerf.ref<f32>) -> none
  // CHECK: kerf.call @[[COPY]](%tile)
  %1 = kerf.call @touch(%tile) : (!kerf.ref<f32>) -> none
}
