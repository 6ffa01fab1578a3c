// The instances of a template are one text, which must suit them all.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 --grid=67 --block=33 n=2201 \
// DEFINE:   x=random:2201:0:9 key=random:2201:0:9 total=[0] bins=zeros:10
// RUN: %{run} '--kernel=tally<int>' --only=cuda
// RUN: %{run} '--kernel=tally<double>' --only=cuda
// RUN: kerf %s | FileCheck %s
// Both the kernel and its twin are combined.
// CHECK-COUNT-2: {{^ *}}auto total_part = kerf_begin<T>(kerf_sum());

template <typename T> __global__ void tally(const T *x, const int *key, T *total, T *bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  *total -= x[i];
  bins[key[i]] += x[i];
}

template __global__ void tally<int>(const int *, const int *, int *, int *, int);
template __global__ void tally<float>(const float *, const int *, float *, float *, int);
template __global__ void tally<double>(const double *, const int *, double *, double *, int);
