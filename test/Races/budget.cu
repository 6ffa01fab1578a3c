// A kernel whose calls multiply beyond the budget gets a warning rather than a long wait.
// RUN: kerf --check -O0 %s 2>&1 | FileCheck %s

template <int N> __device__ void spread() {
  spread<N - 1>();
  spread<N - 1>();
}
template <> __device__ void spread<0>() {}

__global__ void huge() { spread<30>(); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} within the budget of steps{{.*}} [not-analysed]
