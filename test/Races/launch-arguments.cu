// A launch's constants are facts, and parameters overlap if it passes one buffer twice.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void shift(const float *from, float *to) { to[threadIdx.x] = from[threadIdx.x + 1]; }
// CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} of 'from' {{.*}} [data-race]

__global__ void scale(const float *from, float *to) { to[threadIdx.x] = 2 * from[threadIdx.x]; }

__global__ void wide_enough(float *a, int pitch) { a[blockIdx.x * pitch + threadIdx.x] = blockIdx.x; }

__global__ void too_narrow(float *a, int pitch) { a[blockIdx.x * pitch + threadIdx.x] = blockIdx.x; }
// CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} element 60 of 'a' {{.*}} [data-race]

void host(float *a) {
  shift<<<1, 64>>>(a, a);
  scale<<<1, 64>>>(a, a);
  wide_enough<<<4, 64>>>(a, 64);
  too_narrow<<<4, 64>>>(a, 60);
}

// The elements of a pack share a name, and are different buffers all the same.
template <class... Pointers> __global__ void forwards(Pointers... buffers) {
  [](const float *from, float *to) { to[threadIdx.x] = from[threadIdx.x + 1]; }(buffers...);
}
template <class... Pointers> void launch(Pointers... buffers) { forwards<<<1, 64>>>(buffers...); }
void apart(float *a, float *b) { launch(a, b); }
