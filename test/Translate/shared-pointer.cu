// A shared variable that is a pointer has its own address space, apart from what it points to.
// RUN: %differential %s --only=msl --grid=1 --block=2 a=[0,0]

__global__ void fill(float *a) {
  __shared__ float *row;
  if (threadIdx.x == 0)
    row = a;
  __syncthreads();
  row[threadIdx.x] = 1;
}
