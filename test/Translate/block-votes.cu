// A vote of the whole block is a barrier too, and one may follow another at once.

// RUN: %differential %s --grid=2 --block=70 x=random:140:0:4 out=zeros:140

__device__ bool anyAbove(int value, int limit) { return __syncthreads_or(value > limit); }

__global__ void settle(const int *x, int *out) {
  __shared__ int values[70];
  int i = blockIdx.x * blockDim.x + threadIdx.x, value = x[i], rounds = 0;
  values[threadIdx.x] = value;
  int odd = __syncthreads_count(value & 1);
  int neighbour = values[(threadIdx.x + 1) % 70];
  for (; anyAbove(value, 0); ++rounds)
    --value;
  int small = __syncthreads_and(x[i] < 5);
  int tiny = __syncthreads_and(x[i] < 2);
  out[i] = odd * 10000 + neighbour * 1000 + rounds * 100 + small * 10 + tiny;
}
