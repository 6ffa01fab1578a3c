// All lanes read before a shuffle ends, so a barrier between it and the store keeps the meaning.
// RUN: %repairs %t %s --grid=1 --block=32 out=zeros:32 | FileCheck %s

template <typename T> __device__ T from_lane(T value, int lane) {
  return __shfl_sync(0xffffffff, value, lane);
}

__global__ void one_variable(int *out) {
  __shared__ int total;
  if (threadIdx.x == 31)
    total = 8;
  __syncthreads();
  total = from_lane(total, 31);
  __syncwarp();
  out[threadIdx.x] = total;
}
void launch(int *out) { one_variable<<<1, 32>>>(out); }
// CHECK: = from_lane(total, 31);
// CHECK-NEXT: __syncwarp();
// CHECK: "out": [8, 8,
