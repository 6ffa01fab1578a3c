// RUN: kerf-opt %s --kerf-pipeline=level=0 | FileCheck %s --check-prefixes=ALL,PLAIN
// RUN: kerf-opt %s --kerf-pipeline | FileCheck %s --check-prefixes=ALL,TWIN
// RUN: not kerf-opt %s --kerf-pipeline=level=3 2>&1 | grep "level must be"
// RUN: kerf %s -o %t.metal && kerf-run %t.metal --grid=2 --block=8 total=[0] | grep '\[16\]'

// The update is repaired and legalised for the module's target, and by default gets a twin.
// ALL: kerf.func kernel @count "count"
// PLAIN: kerf.atomic add {{.*}}!kerf.ptr<si32, device>
// PLAIN-NOT: kerf.func
// TWIN: kerf.helper "kerf_add_for_all"
// TWIN: kerf.twin_of = @count
module attributes {kerf.target = "msl"} {
  kerf.func kernel @count "count" -> none attributes {host_name = "count"} {
    %total = kerf.param "total" {binding = 0} : !kerf.ref<!kerf.ptr<si32>>
    %0 = kerf.load %total : !kerf.ref<!kerf.ptr<si32>>
    %1 = kerf.deref %0 : !kerf.ptr<si32>
    %2 = kerf.increment %1 : !kerf.ref<si32>
  }
}
