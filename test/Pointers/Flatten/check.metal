// A table is a defect in Metal, and the remark gives its new form.
// RUN: not kerf --check %s 2>&1 | FileCheck %s

#include <metal_stdlib>
using namespace metal;

// CHECK: :[[@LINE+2]]:{{.*}} error: 'rows' is a table of pointers, {{.*}} [pointer-table]
// CHECK: 'rows' is now 'device float *rows_data {{..}}buffer(0)]]' and 'device const uint *rows_offsets
kernel void clear(device float **rows, uint i [[thread_position_in_grid]]) { rows[i][0] = 0; }
