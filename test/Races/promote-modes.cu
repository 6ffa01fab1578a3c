// What `--promote` leaves unrepaired is reported instead.
// RUN: kerf -O0 --promote=proven -Wpossible-race %s 2>%t | FileCheck %s --check-prefix=CODE
// RUN: FileCheck %s --check-prefix=PROVEN <%t
// RUN: not kerf --promote=none %s 2>&1 | FileCheck %s --check-prefix=NONE

__global__ void count(const int *key, int *bins, int *total) {
  bins[key[threadIdx.x]]++;
  // CODE: {{^}}  bins[key[threadIdx.x]]++;
  // PROVEN: :[[@LINE-2]]:{{.*}} warning: threads may update {{.*}} 'bins', {{.*}} [possible-race]
  *total += 1;
  // CODE: {{^}}  atomicAdd(total, 1);
  // NONE: :[[@LINE-2]]:{{.*}} error: {{.*}} both update 'total', {{.*}} [lost-update]
}
