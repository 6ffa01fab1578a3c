// memcpy and memset, between any two kinds of memory.

// RUN: %differential %s --threads=8 x=random:16:0:9 out=fill:24:7

__global__ void copy(const float *x, unsigned *out) {
  __shared__ float staged[8][2];
  int i = threadIdx.x;
  memcpy(staged[i], x + 2 * i, sizeof staged[i]);
  __syncthreads();
  unsigned bits;
  memcpy(&bits, &staged[7 - i][1], sizeof bits);
  out[3 * i] = bits;
  memset(out + 3 * i + 1, 1, 6);
}
