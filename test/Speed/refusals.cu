// What must not be held back, and why.
// RUN: kerf %s --tune-atomics -O1 -Rpass -Wno-error=data-race 2>&1 >/dev/null | grep -F '[pass]' \
// RUN:   | FileCheck %s

__global__ void fenced(const int *x, int *total, int *done) {
  atomicAdd(total, x[threadIdx.x]); // CHECK: 'total' are not combined: the kernel has a fence
  __threadfence();
  atomicAdd(done, 1); // CHECK: 'done' are not combined: the kernel has a fence
}

__global__ void flagged(const int *x, float *total, volatile int *done) {
  atomicAdd(total, x[threadIdx.x]); // CHECK: each warp, and no further: the kernel stores a flag
  *done = 1;
}

__global__ void read_back(const float *x, float *total, float *out) {
  atomicAdd(total, x[threadIdx.x]); // CHECK: each warp, and no further: the kernel also reads
  __syncthreads();
  out[threadIdx.x] = *total;
}

__global__ void mixed(const int *x, int *place) {
  atomicAdd(place, x[threadIdx.x]); // CHECK: not combined: another kind of atomic
  atomicMax(place, 7);              // CHECK: not combined: another kind of atomic
}

__global__ void dynamic(const int *key, float *bins) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = key[threadIdx.x];
  atomicAdd(&bins[staged[threadIdx.x]], 1); // CHECK: no further: no shared memory can be added
}

__global__ void full(const int *key, float *bins) {
  __shared__ int staged[12288];
  staged[threadIdx.x] = key[threadIdx.x];
  atomicAdd(&bins[staged[threadIdx.x]], 1); // CHECK: no further: no shared memory can be added
}
