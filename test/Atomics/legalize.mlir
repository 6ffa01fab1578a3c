// CUDA has no float subtraction or minimum. The author's own atomic is left alone.
// RUN: kerf-opt --kerf-legalize-atomics %s | FileCheck %s

kerf.func kernel @k "k" -> none {
  %p = kerf.param "p" : !kerf.ref<!kerf.ptr<f32>>
  %x = kerf.param "x" : !kerf.ref<f32>
  // CHECK: %[[NEGATED:.*]] = kerf.unary minus
  // CHECK-NEXT: kerf.atomic add %{{.*}}, %[[NEGATED]] {promoted}
  %0 = kerf.load %p : !kerf.ref<!kerf.ptr<f32>>
  %1 = kerf.load %x : !kerf.ref<f32>
  %2 = kerf.atomic sub %0, %1 {promoted} : (!kerf.ptr<f32>, f32) -> f32
  // CHECK: kerf.helper "kerf_atomic_min"
  %3 = kerf.load %p : !kerf.ref<!kerf.ptr<f32>>
  %4 = kerf.load %x : !kerf.ref<f32>
  %5 = kerf.atomic min %3, %4 {promoted} : (!kerf.ptr<f32>, f32) -> f32
  // CHECK: kerf.atomic exchange
  %6 = kerf.load %p : !kerf.ref<!kerf.ptr<f32>>
  %7 = kerf.load %x : !kerf.ref<f32>
  %8 = kerf.atomic exchange %6, %7 : (!kerf.ptr<f32>, f32) -> f32
}
