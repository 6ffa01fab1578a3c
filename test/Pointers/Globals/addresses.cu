// A global that is given a pointer parameter holds a GPU address.
// RUN: kerf %s -o %t.metal 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: kerf-run %t.metal --grid=1 --block=1 'out=[0,0]' saved=0 | FileCheck %s

// REMARK: its pointers are now GPU addresses, so the host must call useResource
__device__ int *saved;
__device__ void mark() { saved[1] = 7; }

__global__ void remember(int *out) {
  saved = out;
  mark();
}

// CHECK: "out":{{ ?}}[0,{{ ?}}7]
