// A null that the threads run into is an error; one that only the host can ask for, a warning.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: :[[@LINE+1]]:{{.*}} error: this pointer is null here{{.*}} [null-pointer]
__global__ void always() { float *p = nullptr; p[threadIdx.x] = 1; }

// CHECK: :[[@LINE+1]]:{{.*}} error: this pointer is null here
__global__ void backwards(float *a) { if (!a) a[threadIdx.x] = 1; }

__global__ void pastTheEnd(float *a, unsigned n) {
  float *p = threadIdx.x < n ? a : nullptr;
  // CHECK: :[[@LINE+1]]:{{.*}} error: this pointer is null on some path
  p[threadIdx.x] = 1;
}

__global__ void byOption(float *a, int mode) {
  float *p = nullptr;
  if (mode) p = a;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this pointer is null on some path
  p[threadIdx.x] = 1;
}
