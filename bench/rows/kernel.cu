// The harness compiles this as it is, and as kerf flattens it.
__global__ void increment(float **rows, int width) {
  for (int x = threadIdx.x; x < width; x += blockDim.x)
    rows[blockIdx.x][x] += 1;
}
