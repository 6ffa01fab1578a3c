// The twin of an explicitly instantiated kernel is instantiated too.
// RUN: %differential %s --kernel='sum<float>' --only=cuda --grid=4 --block=8 x=iota:32 total=[0]

template <typename T> __global__ void sum(const T *x, T *total) {
  *total += x[blockIdx.x * blockDim.x + threadIdx.x];
}
template __global__ void sum<float>(const float *, float *);
