// An exclusive or of two positions permutes a tile, and one with a constant pairs its elements.
// RUN: %clean -Wpossible-race -Werror %s
// RUN: kerf-run %s --kernel=bits_of_itself --grid=1 --block=256 in=iota:1024 out=zeros:256
// RUN: not kerf --check -DFOLDED --kernel=rows_of_eight %s 2>&1 | FileCheck %s
// RUN: not kerf-run -DFOLDED %s --kernel=rows_of_eight --grid=1 --block=256 in=iota:1024 out=zeros:256
// CHECK: error: {{.*}} [data-race]

// kerf: block=128
__global__ void rows_of_two(const float *in, float *out) {
  __shared__ float s[128];
  int row = threadIdx.x / 2, column = threadIdx.x % 2;
  s[row * 2 + (column ^ (row >> 2)) % 2] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

#ifdef FOLDED
#define KEY(row) (row % 16)
#else
#define KEY(row) (row % 8)
#endif
// kerf: block=256
__global__ void rows_of_eight(const float *in, float *out) {
  __shared__ float s[1040];
  for (int row = threadIdx.x / 8; row < 128; row += 32)
    s[row * 8 + (threadIdx.x % 8 ^ KEY(row))] = in[row * 8 + threadIdx.x % 8];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

// kerf: block=256
__global__ void bits_of_itself(const float *in, float *out) {
  __shared__ float s[1024];
  for (int i = threadIdx.x; i < 1024; i += 256)
    s[i ^ ((i >> 3) & 0x38)] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

// kerf: block=32,32
__global__ void transposes(const float *in, float *out) {
  __shared__ float s[32][32];
  int x = threadIdx.x, y = threadIdx.y;
  s[y][x ^ y] = in[y * 32 + x];
  __syncthreads();
  out[y * 32 + x] = s[x][x ^ y];
}

__global__ void merges(float *data) {
  __shared__ float s[1024];
  for (unsigned gap = 512; gap > 0; gap >>= 1) {
    __syncthreads();
    for (unsigned i = threadIdx.x; i < 1024; i += 256) {
      unsigned partner = i ^ gap;
      if (partner <= i)
        continue;
      float a = s[i], b = s[partner];
      s[i] = min(a, b);
      s[partner] = max(a, b);
    }
  }
  __syncthreads();
  data[threadIdx.x] = s[threadIdx.x];
}
