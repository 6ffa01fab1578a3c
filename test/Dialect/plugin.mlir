// The passes run from text, in kerf-opt and in the stock mlir-opt.
// An uninstrumented mlir-opt cannot load an instrumented plugin.
// UNSUPPORTED: sanitizers
// DEFINE: %{passes} = --pass-pipeline='builtin.module(kerf-check-races,kerf-promote-atomics,kerf-legalize-msl)'
// RUN: kerf-opt %s %{passes} | FileCheck %s
// RUN: mlir-opt %s --load-dialect-plugin=%plugin --load-pass-plugin=%plugin %{passes} | FileCheck %s

module attributes {kerf.source = "msl"} {
  kerf.func kernel @bump "bump" -> none {
    // CHECK: kerf.param "threadIdx"
    %total = kerf.param "total" {binding = 0 : i64} : !kerf.ref<!kerf.ptr<ui32, device>, thread>
    %0 = kerf.load %total : !kerf.ref<!kerf.ptr<ui32, device>, thread>
    %1 = kerf.deref %0 : !kerf.ptr<ui32, device>
    %2 = kerf.index thread[0] : ui32
    // CHECK: kerf.atomic add
    %3 = kerf.update add %1, %2 : !kerf.ref<ui32, device>, ui32
  }
}
