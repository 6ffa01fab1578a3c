// RUN: kerf-opt %s -split-input-file -verify-diagnostics

kerf.func @twice "twice" -> none {
  // expected-error @+1 {{its result can be used only once}}
  %0 = kerf.constant 1 : si32
  %1 = kerf.binary add %0, %0 : (si32, si32) -> si32
}

// -----

kerf.func @mixed "mixed" -> none {
  %x = kerf.param "x" : !kerf.ref<f32>
  %0 = kerf.constant 1 : si32
  // expected-error @+1 {{is given 'si32' where it needs 'f32'}}
  %1 = kerf.assign %x, %0 : !kerf.ref<f32>, si32
}

// -----

kerf.func @stray "stray" -> none {
  // expected-error @+1 {{must be in a loop}}
  kerf.continue
}
