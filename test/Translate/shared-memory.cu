// Shared variables leave helpers, and all `extern __shared__` arrays are one piece of memory.
// RUN: %differential %s --grid=2 --block=8 --shared=32 in=iota:16 out=zeros:16 bias=2

__device__ int neighbour(int mine) {
  __shared__ int seen[8];
  seen[threadIdx.x] = mine;
  __syncthreads();
  return seen[(threadIdx.x + 1) % 8];
}

__device__ unsigned mirrored() {
  extern __shared__ unsigned words[];
  return words[blockDim.x - 1 - threadIdx.x];
}

__global__ void exchange(const int *in, int *out, int bias) {
  extern __shared__ int stage[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bias *= 100;
  stage[threadIdx.x] = in[i];
  int next = neighbour(in[i]);
  out[i] = next * mirrored() + bias;
}
