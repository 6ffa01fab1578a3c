// A double is an error for Metal, unless --double=float allows the loss. Other kernels can go on.
// RUN: not kerf %s --to=msl 2>&1 | FileCheck %s
// RUN: %differential %s --kernel=tenth --kerf=--double=float --grid=1 --block=2 x=[1.5,4.5]
// RUN: not kerf %s --keep-going -o %t.metal
// RUN: kerf-run %t.metal --threads=1 x=[3] | FileCheck %s --check-prefix=KEPT

__global__ void tenth(float *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: Metal has no 'double'{{.*}} [untranslatable]
  x[threadIdx.x] = x[threadIdx.x] * 0.1;
}

// One operation with a literal that a float holds gives the same result in float.
// CHECK-NOT: error
// KEPT: {"x": [1.5]}
__global__ void halve(float *x) { x[threadIdx.x] = x[threadIdx.x] * 0.5; }

// RUN: not kerf %s -DBITS --kernel=bits --double=float --to=msl 2>&1 | grep -c "error: the bits" | grep -x 3
#ifdef BITS
__global__ void bits(double *x, int *words) {
  ((long long *)x)[threadIdx.x] = 0;
  memcpy(words, x, 8);
  union { double real; int halves[2]; } both;
  both.real = x[0];
}
#endif
