// What CUDA has beyond plain arguments: variables, a heap, and structs that hold pointers.
__device__ int launches = 5;
__device__ float scale[2];

struct Ragged {
  int count;
  float **rows;
};

__global__ void count(int step) { atomicAdd(&launches, step); }

__global__ void firsts(Ragged data, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < data.count)
    out[i] = data.rows[i][0] * scale[1] + launches;
}

__global__ void borrow(int *out) {
  int *own = (int *)malloc(sizeof(int));
  out[blockIdx.x * blockDim.x + threadIdx.x] = own != nullptr;
}

__global__ void reverse(float **rows, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    float *first = rows[i];
    rows[i] = rows[count - 1];
    rows[count - 1] = first;
  }
}
