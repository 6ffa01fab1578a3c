// A repair that asks something of the host says so.
// RUN: kerf -O0 %s 2>&1 >/dev/null | FileCheck %s
#include <metal_stdlib>
using namespace metal;

kernel void k(device uchar *c, device ulong *w, device float *f, uint i [[thread_position_in_grid]]) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} multiple of four bytes [atomic-precondition]
  c[0]++;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} two halves{{.*}} [atomic-precondition]
  w[0] += i;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} Apple9{{.*}} [atomic-precondition]
  w[1] = max(w[1], ulong(i));
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} Metal 3.0{{.*}} [atomic-precondition]
  *f += 1;
}
