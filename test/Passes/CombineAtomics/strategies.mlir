// RUN: kerf-opt %s --kerf-combine-atomics --split-input-file --verify-diagnostics | FileCheck %s

// One address for the whole block: a register for each thread, and one commit.
// CHECK-LABEL: @count
// CHECK: %[[PART:.*]] = kerf.var "total_part"
// CHECK-NOT: kerf.atomic
// CHECK: kerf.helper "kerf_accumulate"(%[[PART]],
// CHECK-NEXT: kerf.helper "kerf_commit_block"(%[[PART]])
kerf.func kernel @count "count" -> none {
  %total = kerf.param "total" : !kerf.ref<!kerf.ptr<ui32>>
  %0 = kerf.load %total : !kerf.ref<!kerf.ptr<ui32>>
  %1 = kerf.index thread[0] : ui32
  %2 = kerf.atomic add %0, %1 {promoted} : (!kerf.ptr<ui32>, ui32) -> ui32
}

// -----

// An address from data: a shared copy of the buffer's start.
// CHECK-LABEL: @histogram
// CHECK: kerf.var shared
// CHECK: kerf.helper "kerf_begin_cache"
// CHECK: kerf.helper "kerf_accumulate_into"
// CHECK: kerf.helper "kerf_commit_cache"
kerf.func kernel @histogram "histogram" -> none {
  %bins = kerf.param "bins" : !kerf.ref<!kerf.ptr<si32>>
  %keys = kerf.param "keys" : !kerf.ref<!kerf.ptr<si32>>
  %0 = kerf.load %bins : !kerf.ref<!kerf.ptr<si32>>
  %1 = kerf.load %keys : !kerf.ref<!kerf.ptr<si32>>
  %2 = kerf.index thread[0] : ui32
  %3 = kerf.subscript %1[%2] : (!kerf.ptr<si32>, ui32) -> !kerf.ref<si32>
  %4 = kerf.load %3 : !kerf.ref<si32>
  %5 = kerf.binary add %0, %4 : (!kerf.ptr<si32>, si32) -> !kerf.ptr<si32>
  %6 = kerf.constant 1 : si32
  %7 = kerf.atomic add %5, %6 {promoted} : (!kerf.ptr<si32>, si32) -> si32
}

// -----

// A counter whose old value is a slot: the block reserves its slots at once.
// CHECK-LABEL: @append
// CHECK: kerf.helper "kerf_request_slots"
// CHECK: kerf.helper "kerf_reserve_slots"
// CHECK: kerf.helper "kerf_take_slots"
kerf.func kernel @append "append" -> none {
  %n = kerf.param "n" : !kerf.ref<!kerf.ptr<si32>>
  %out = kerf.param "out" : !kerf.ref<!kerf.ptr<si32>>
  %0 = kerf.constant 7 : si32
  %1 = kerf.load %out : !kerf.ref<!kerf.ptr<si32>>
  %2 = kerf.load %n : !kerf.ref<!kerf.ptr<si32>>
  %3 = kerf.constant 1 : si32
  %4 = kerf.atomic add %2, %3 {promoted} : (!kerf.ptr<si32>, si32) -> si32
  %5 = kerf.subscript %1[%4] : (!kerf.ptr<si32>, si32) -> !kerf.ref<si32>
  %6 = kerf.assign %5, %0 : !kerf.ref<si32>, si32
}

// -----

// An early return is removed, so that every thread reaches the commit.
// CHECK-LABEL: @early
// CHECK-NOT: kerf.return
// CHECK: kerf.helper "kerf_accumulate"
// CHECK-NEXT: }
// CHECK-NEXT: kerf.helper "kerf_commit_block"
kerf.func kernel @early "early" -> none {
  %total = kerf.param "total" : !kerf.ref<!kerf.ptr<si32>>
  %0 = kerf.index thread[0] : ui32
  %1 = kerf.constant 9 : ui32
  %2 = kerf.binary gt %0, %1 : (ui32, ui32) -> i1
  kerf.if %2 {
    kerf.return
  }
  %3 = kerf.load %total : !kerf.ref<!kerf.ptr<si32>>
  %4 = kerf.constant 1 : si32
  %5 = kerf.atomic add %3, %4 {promoted} : (!kerf.ptr<si32>, si32) -> si32
}
