// A store to one component may rewrite the vector, so its neighbours collide.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include <metal_stdlib>
using namespace metal;

kernel void lanes(device float4 *v, uint i [[thread_position_in_grid]]) {
  v[i / 4][i % 4] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'v'{{.*}} [lost-update]
}
