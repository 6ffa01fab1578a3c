// RUN: kerf-opt %s --kerf-legalize-cuda --split-input-file --verify-diagnostics

// A shape of texture that has no counterpart.
module attributes {kerf.source = "msl", kerf.target = "cuda"} {
  kerf.func kernel @k "k" -> none {
    // expected-error @below {{a 'texture2d_ms' cannot be translated to CUDA}}
    %sky = kerf.param "sky" {binding = 0} : !kerf.ref<!kerf.texture<"texture2d_ms", f32, sample>, thread>
    %0 = kerf.load %sky : !kerf.ref<!kerf.texture<"texture2d_ms", f32, sample>, thread>
    %1 = kerf.builtin "texture_width"(%0) : (!kerf.texture<"texture2d_ms", f32, sample>) -> ui32
  }
}

// -----

// Lanes that part ways in a switch.
module attributes {kerf.source = "msl", kerf.target = "cuda"} {
  kerf.func kernel @k "k" -> none {
    %i = kerf.param "i" {index = 5 : i32} : !kerf.ref<ui32, thread>
    %0 = kerf.load %i : !kerf.ref<ui32, thread>
    // expected-error @below {{kerf cannot tell which lanes reach the SIMD-group functions}}
    kerf.switch %0 : ui32 {
      %1 = kerf.constant 0 : si32
      kerf.case %1 : si32
      %2 = kerf.load %i : !kerf.ref<ui32, thread>
      %3 = kerf.builtin "simd_sum"(%2) : (ui32) -> ui32
    }
  }
}
