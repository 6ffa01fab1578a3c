// Errors in host functions are ignored, and the headers that nvcc includes unasked are there.
// RUN: kerf-run %s --threads=1 p=[0] | FileCheck %s
// CHECK: {"p": [3]}
// RUN: not kerf-run %s -DBROKEN --threads=1 p=[0] 2>&1 | FileCheck %s --check-prefix=BROKEN
__global__ void k(uint *p) {
  __device__ __shared__ int scratch[1];
  scratch[0] = std::floor(M_PI);
  *p = scratch[0];
#ifdef BROKEN
  // BROKEN: :[[@LINE+1]]:3: error: use of undeclared identifier 'missing'
  missing();
#endif
}

int main() {
  callIntoALibraryThatKerfCannotSee();
  k<<<1, 1>>>(nullptr);
}
