// Instances of templates, also variadic ones, become functions with names of their own.
// RUN: %differential %s --kernel='apply<float, 3>' --grid=1 --block=4 data=iota:4
// RUN: %differential %s --kernel='apply<int, 2>' --grid=1 --block=4 data=iota:4

template <typename T> __device__ T total(T only) { return only; }
template <typename T, typename... More> __device__ T total(T first, More... more) {
  return first + total(more...);
}
template <int N> __device__ constexpr int twice() { return 2 * N; }

template <typename T, int N> __global__ void apply(T *data) {
  T x = data[threadIdx.x];
  if constexpr (N > 2)
    x = x / T(2);
  data[threadIdx.x] = total(x, T(twice<N>()), T(twice<N + 1>()));
}
template __global__ void apply<float, 3>(float *);
template __global__ void apply<int, 2>(int *);
