// What each mode does with a table that nothing else stands in the way of.
// RUN: kerf --diff %s 2>&1 | FileCheck %s --check-prefix=IN-PLACE
// RUN: kerf --diff --flatten=always %s | FileCheck %s --check-prefix=ALWAYS
// RUN: kerf --flatten=never %s | diff - %s
// RUN: not kerf --flatten=never --to=msl %s 2>&1 | FileCheck %s --check-prefix=NEVER

__global__ void clear(float **rows) { rows[threadIdx.x][0] = 0; }

// IN-PLACE: left 'rows' of 'clear' as written: a change in place {{.*}} pass --flatten=always
// ALWAYS: {{^}}+__global__ void clear(float* rows_data,
// NEVER: error: 'rows' is a table of pointers, {{.*}} [pointer-table]
