// A flattened table takes the arguments that the table of pointers took.
// RUN: kerf-run %s --threads=1 'rows=[[1,2],null,[3]]' | FileCheck %s
// CHECK: {"rows": {{\[\[}}30], null, [1, 2]]}
// RUN: kerf-run %s --threads=1 'rows=[null,[],[3]]' | FileCheck %s --check-prefix=NULL
// NULL: {"rows": {{\[\[}}30], [], [30]]}
// RUN: kerf-run %s --threads=1 rows_data=[1,2,3] rows_offsets=[0,0,2] | FileCheck %s --check-prefix=FLAT
// FLAT: {"rows_data": [1, 2, 30], "rows_offsets": [2, 0, 0]}
kernel void k(device int *rows_data, device uint *rows_offsets) {
  rows_data[rows_offsets[2]] *= 10;
  rows_offsets[0] = rows_offsets[2];
  rows_offsets[2] = 0;
}
