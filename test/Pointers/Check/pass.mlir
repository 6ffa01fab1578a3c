// The pass by itself.
// RUN: kerf-opt --kerf-check-pointers --verify-diagnostics %s

kerf.func kernel @wild "wild" -> none {
  // expected-note @below {{'p' is declared here}}
  %p = kerf.var "p" -> !kerf.ref<!kerf.ptr<f32>>
  %pointer = kerf.load %p : !kerf.ref<!kerf.ptr<f32>>
  %cell = kerf.deref %pointer : !kerf.ptr<f32>
  // expected-error @below {{'p' is used before it is given an address}}
  %value = kerf.load %cell : !kerf.ref<f32>
}
