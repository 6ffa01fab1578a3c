// Text that #if skips in a repaired kernel is warned of, and stops flattening if it names the table.
// RUN: kerf -O0 --flatten=never %s 2>&1 >/dev/null | FileCheck %s --check-prefix=WARN
// RUN: not kerf --flatten=always %s 2>&1 | FileCheck %s --check-prefix=STOP

__global__ void first(float **rows, float *total) {
#ifdef CLEAR
  rows[threadIdx.x][1] = 0;
#endif
  *total += rows[threadIdx.x][0];
}
// WARN: :6:1: warning: {{.*}} [skipped-text]
// STOP: :6:1: error: text that #if skips names 'rows'{{.*}} [cannot-flatten]
