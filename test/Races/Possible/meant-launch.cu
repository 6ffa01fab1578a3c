// These race at some launches, but show that they are meant for others.
// RUN: kerf --check --format=text %s 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAID < %t
// RUN: not kerf --check --format=text --grid=2,2,2 --block=32,2,2 %s 2>/dev/null \
// RUN:   | FileCheck %s --check-prefix=STATED

// CHECK: remainder: possible-race
// STATED: remainder: error
__global__ void remainder(int *a, unsigned n) {
  if (blockIdx.x >= n / 512 && threadIdx.x < n - 1)
    a[n / 512 * 512 + threadIdx.x] = blockIdx.x;
}

// CHECK: columns: possible-race
// STATED: columns: error
__global__ void columns(int *a) {
  int first = blockIdx.z * 8 + threadIdx.z;
  for (int z = first; z < first + 8; ++z)
    a[z * 1024 + threadIdx.x] = first;
}

// The first store implies rows of 16 threads, which keep the updates apart too.
// CHECK: rows: clean
// SAID: at most 16 along x{{.*}} [implied-block]
// STATED: rows: {{error|repaired}}
__global__ void rows(const float *x, float *y) {
  __shared__ float all[128], sums[64];
  int i = threadIdx.y * 16 + threadIdx.x;
  all[i] = x[i];
  if (i < 64) sums[i] = 0;
  __syncthreads();
  if (i < 64) sums[i] += all[i + 64];
  __syncthreads();
  if (i == 0) y[blockIdx.x] = sums[5];
}

// It uses the block's size, but rows of 32 all the same.
// CHECK: partials: possible-race
__global__ void partials(int *sums) {
  sums[blockIdx.x * gridDim.y * blockDim.x + blockIdx.y * 32 + threadIdx.x] = threadIdx.x;
}

// CHECK: halves: possible-race
__global__ void halves(const int *in, int *out) {
  __shared__ int row[1024];
  row[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  row[threadIdx.x + 32] = 0;
}

// Only the index of a slot for scratch reads y.
// CHECK: fetch: possible-race
// STATED: fetch: error
__global__ void fetch(int *next) {
  __shared__ int base, scratch[256];
  if (threadIdx.x == 0)
    base = atomicAdd(next, 256);
  scratch[threadIdx.y * blockDim.x + threadIdx.x] = 0;
}

// CHECK: transposed: possible-race
__global__ void transposed(int *sums) {
  sums[blockIdx.x * gridDim.y * blockDim.x + threadIdx.x * 64 + blockIdx.y] = threadIdx.x;
}

// Tiles overlap by their halo, and a block has a thread for each element of one.
// CHECK: with_halo: possible-race
__global__ void with_halo(const float *in, float *out, int width, int height) {
  __shared__ float tile[32][32];
  int x = (blockDim.x - 2) * blockIdx.x + threadIdx.x;
  int y = (blockDim.y - 2) * blockIdx.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  __syncthreads();
  if (threadIdx.x >= 1 && threadIdx.y >= 1 && threadIdx.x < 31 && threadIdx.y < 31)
    out[y * width + x] = tile[threadIdx.y - 1][threadIdx.x] + tile[threadIdx.y][threadIdx.x + 1];
}

// A test for null does not make bounds of the strides that go into the pointer.
// CHECK: optional: possible-race
__global__ void optional(float *states, int batch_stride, int row_stride) {
  int row = threadIdx.x / 8, column = threadIdx.x % 8;
  float *own = blockIdx.y > 0 ? nullptr
                              : states + blockIdx.x * batch_stride + row * row_stride + column;
  if (own != nullptr && row < 3)
    *own = blockIdx.x + threadIdx.x;
}
