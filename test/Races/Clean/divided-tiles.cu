// A store that takes the thread's number apart still shows how large a block is meant.
// RUN: %clean -Wpossible-race -Werror %s
// RUN: kerf --check %s 2>&1 | FileCheck %s
// RUN: kerf-run %s --kernel=writes_tile --grid=1,1 --block=128 out=zeros:1024 rows=32 columns=32
// RUN: not kerf-run %s --kernel=writes_tile --grid=1,1 --block=160 out=zeros:1024 rows=32 columns=32

__global__ void writes_tile(float *out, unsigned rows, unsigned columns) {
  for (unsigned t = threadIdx.x; t < 1024; t += 128) {
    unsigned row = blockIdx.y * 32 + t / 32, column = blockIdx.x * 32 + t % 32;
    if (row < rows && column < columns)
      out[row * columns + column] = threadIdx.x;
    // CHECK: :[[@LINE-1]]:{{.*}} at most 128 along x{{.*}} [implied-block]
  }
}

__global__ void interleaves(const float *in, float *out) {
  __shared__ float s[2048];
  unsigned t = threadIdx.x;
  for (unsigned i = 0; i < 16; ++i)
    s[64 * (8 * (2 * (t % 2) + i / 8) + t / 16) + 8 * (i % 8) + t / 2 % 8] = in[t * 16 + i];
  // CHECK: :[[@LINE-1]]:{{.*}} at most 128 along x{{.*}} [implied-block]
  __syncthreads();
  out[t] = s[t];
}

__global__ void wraps_its_rows(const float *in, float *out) {
  __shared__ float s[4][32];
  unsigned t = threadIdx.x;
  s[t / 32 % 4][t % 32] = in[t];
  // CHECK: :[[@LINE-1]]:{{.*}} at most 128 along x{{.*}} [implied-block]
  __syncthreads();
  out[t] = s[t % 4][t / 4 % 32];
}
