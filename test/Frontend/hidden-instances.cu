// A host function that the prelude cannot parse must not hide the kernels that it instantiates.
// REQUIRES: nvcc
// RUN: kerf %s -o %t.metal && kerf-run %t.metal --kernel=fill_int --threads=2 out=zeros:2 | FileCheck %s
// CHECK: [0, 1]
template <typename T> __global__ void fill(T *out) { out[threadIdx.x] = threadIdx.x; }

template <typename T> auto launch(T *out) {
  cudaMemPoolProps properties = {};
  fill<T><<<1, 2>>>(out);
  return properties.allocType;
}
void run(int *out) { launch(out); }
