// Indices that are taken apart and permuted, padded or tiled.
// RUN: %clean -Wpossible-race -Werror %s

__global__ void channels_last(const float *in, float *out, int c, int hw, int total) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < total; i += gridDim.x * blockDim.x) {
    int p = i % hw, k = i / hw % c, n = i / hw / c;
    out[(n * hw + p) * c + k] += in[i];
  }
}

__global__ void by_subtraction(float *a, int w, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, y = i / w, x = i - y * w;
  if (i < n)
    a[y * (w + 2) + x + 1] += 1;
}

__global__ void batches(float *a, int rows, int cols) {
  float *matrix = a + size_t(blockIdx.z) * rows * cols;
  for (int c = threadIdx.x; blockIdx.x < rows && c < cols; c += blockDim.x)
    matrix[blockIdx.x * cols + c] += 1;
}

__global__ void vectorised(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (4 * i + 3 < n)
    reinterpret_cast<float4 *>(a)[i].y += 1;
  else
    for (int k = 4 * i; k < n; ++k)
      a[k] += 1;
}

__global__ void two_each(float *a) {
  int i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  a[i] += 1;
  a[i + blockDim.x] += 1;
}

__global__ void warp_rows(float *a, int rows, int cols) {
  int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  __builtin_assume(blockDim.x % 32 == 0);
  for (int c = threadIdx.x % 32; row < rows && c < cols; c += 32)
    a[row * cols + c] += 1;
}

// The grid's extents are three of the five axes, which the copy permutes.
__global__ void split_heads(float *out, const float *in, int heads, int width) {
  for (int i = threadIdx.x; i < heads * width; i += blockDim.x) {
    int head = (blockIdx.z * gridDim.x + blockIdx.x) * heads + i / width;
    out[(head * gridDim.y + blockIdx.y) * width + i % width] = in[i];
  }
}
