// What Metal cannot do is an error that says what would work.
// RUN: not kerf %s 2>&1 | FileCheck %s
#include <metal_stdlib>
using namespace metal;

kernel void k(device ulong *p, device ulong *out, device float3 *v,
              uint i [[thread_position_in_grid]]) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} yields the old value; use 32 bits{{.*}} [unsupported-atomic]
  out[i] = p[0]++;
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} for this operation; {{.*}} [unsupported-atomic]
  p[1] *= 3;
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} 16 bytes at once{{.*}} by itself [unsupported-atomic]
  v[0] = normalize(v[0] + i);
}
