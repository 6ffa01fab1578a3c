// Memory flags, vector components and textures.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include <metal_stdlib>
using namespace metal;

kernel void wrong_flags(device float *a, device float *b, uint t [[thread_index_in_threadgroup]]) {
  a[t] = t;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [data-race]
  // CHECK: note: the barrier between them does not order this memory; add mem_flags::mem_device
  threadgroup_barrier(mem_flags::mem_threadgroup);
  b[t] = a[t + 1];
}

kernel void components(device float2 *v, uint i [[thread_position_in_grid]]) {
  v[i / 2][i % 2] = i;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'v'{{.*}} [data-race]
  // CHECK: note: Metal may rewrite the whole vector
}

struct Open { float v[1]; };

kernel void open_array(device Open &d, uint i [[thread_position_in_grid]]) {
  d.v[i] = d.v[i + 1];
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'d'{{.*}} [data-race]
}

kernel void blur(texture2d<float, access::read_write> t, uint2 at [[thread_position_in_grid]]) {
  t.write(t.read(at + uint2(1, 0)), at);
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}one texel of 't'{{.*}} [data-race]
}
