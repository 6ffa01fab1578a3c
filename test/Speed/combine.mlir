// RUN: kerf-opt %s --kerf-combine-atomics | FileCheck %s
// RUN: kerf-opt %s --kerf-coarsen | FileCheck %s --check-prefix=TWIN

// CHECK:      %[[PART:.*]] = kerf.var "total_part"
// CHECK-NOT:  kerf.atomic
// CHECK:      kerf.helper "kerf_accumulate"(%[[PART]],
// CHECK-NEXT: kerf.helper "kerf_commit_block"(%[[PART]])

// TWIN:      kerf.func kernel @count "count"
// TWIN:      kerf.atomic add
// TWIN:      kerf.func kernel @count_coarse {{.*}}kerf.launcher = "count_launch"
// TWIN:      kerf.param "kerf_grid"
// TWIN:      kerf.loop for
// TWIN:      kerf.helper "kerf_accumulate"
// TWIN:      kerf.helper "kerf_commit_block"
// TWIN:      kerf.launch @count {{.*}}launcher = "count_launch"
kerf.func kernel @count "count" -> none {
  %total = kerf.param "total" : !kerf.ref<!kerf.ptr<si32>>
  %0 = kerf.load %total : !kerf.ref<!kerf.ptr<si32>>
  %1 = kerf.constant 1 : si32
  %2 = kerf.atomic add %0, %1 {promoted} : (!kerf.ptr<si32>, si32) -> si32
}
kerf.launch @count grid [0, 1, 1] block [256, 1, 1] ["total"]
