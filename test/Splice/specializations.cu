// The copy of an explicit specialisation is a plain function, and such a kernel gets no twin.
// RUN: kerf %s -O0 | FileCheck %s
// RUN: %differential %s '--kernel=sum<int>' --grid=9 --block=33 x=random:297:0:9 total=[0]
template <typename T> __device__ void add(T *place, T value);
// CHECK: {{^}}__device__ void add_atomic(int *place, int value)
template <> __device__ void add<int>(int *place, int value) { *place += value; }

template <typename T> __global__ void sum(const T *x, T *total);
template <> __global__ void sum<int>(const int *x, int *total) {
  int own = 0;
  add<int>(&own, 2);
  add<int>(total, own + x[blockIdx.x * blockDim.x + threadIdx.x]);
}
