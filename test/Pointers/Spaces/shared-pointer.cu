// A shared pointer to device memory lives in one space and points into another.
// RUN: %differential %s --only=msl --levels=0 --seeds=1 --grid=1 --block=2 'rows=[[1,2]]'

__global__ void scale(float **rows) {
  __shared__ float *row;
  if (threadIdx.x == 0)
    row = rows[0];
  __syncthreads();
  row[threadIdx.x] *= 2;
}
