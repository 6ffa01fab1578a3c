// RUN: kerf-opt %s --kerf-coarsen --split-input-file --verify-diagnostics | FileCheck %s

// The kernel stays, and gains a twin that commits once. Its launch goes through the launcher.
// CHECK-LABEL: kerf.func kernel @count "count"
// CHECK: kerf.atomic add
// CHECK: kerf.func kernel @count_coarse {{.*}}kerf.launcher = "count_launch"
// CHECK-SAME: kerf.twin_of = @count
// CHECK: kerf.param "kerf_grid"
// CHECK: kerf.loop for
// CHECK: kerf.helper "kerf_accumulate"
// CHECK: kerf.helper "kerf_commit_block"
// CHECK: kerf.launch @count {{.*}}launcher = "count_launch"
kerf.func kernel @count "count" -> none {
  %total = kerf.param "total" : !kerf.ref<!kerf.ptr<ui32>>
  %0 = kerf.load %total : !kerf.ref<!kerf.ptr<ui32>>
  %1 = kerf.index thread[0] : ui32
  %2 = kerf.atomic add %0, %1 {promoted} : (!kerf.ptr<ui32>, ui32) -> ui32
}
kerf.launch @count grid [0, 1, 1] block [256, 1, 1] ["total"]

// -----

// In MSL there is no launcher, and the twin is told the size of the dispatch too.
// CHECK-LABEL: kerf.func kernel @tally_coarse
// CHECK-NOT: kerf.launcher
// CHECK: "kerf_threads"
// CHECK-NEXT: "kerf_grid"
// CHECK: kerf.helper "kerf_commit_block"
module attributes {kerf.source = "msl", kerf.target = "msl"} {
  kerf.func kernel @tally "tally" -> none {
    %total = kerf.param "total" {binding = 0} : !kerf.ref<!kerf.ptr<ui32, device>, thread>
    %0 = kerf.load %total : !kerf.ref<!kerf.ptr<ui32, device>, thread>
    %1 = kerf.index thread[0] : ui32
    %2 = kerf.atomic add %0, %1 {promoted} : (!kerf.ptr<ui32, device>, ui32) -> ui32
  }
}
