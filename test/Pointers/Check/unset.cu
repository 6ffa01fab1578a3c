// Unset pointers are followed through helpers, arrays, structs, switches and loops.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: :[[@LINE+1]]:{{.*}} error: 'q' is used before
__device__ void store(float *p) { *p = 1; }
__global__ void passed() { float *q; store(q); }

// CHECK: :[[@LINE+1]]:{{.*}} error: a pointer in 't'
__global__ void element(float *a) { float *t[2]; t[0] = a; t[1][threadIdx.x] = 0; }

struct Span { float *p; int n; };
// CHECK: :[[@LINE+1]]:{{.*}} error: a pointer in 's'
__global__ void member() { Span s; s.n = 1; s.p[threadIdx.x] = 0; }

__global__ void noDefault(float *a, int mode) {
  float *p;
  switch (mode) { case 0: p = a; break; case 1: p = a + 64; }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'p' has no value on some path
  p[threadIdx.x] = 0;
}

__global__ void firstRound(float *a, int n) {
  float *p;
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'p' is used before
  for (int k = 0; k < n; ++k) { p[threadIdx.x] = 1; p = a; }
}

// CHECK: :[[@LINE+1]]:{{.*}} error: 'p' is used before
__global__ void shared() { __shared__ int *p; atomicAdd(p, 1); }
