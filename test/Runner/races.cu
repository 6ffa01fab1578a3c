// RUN: not kerf-run %s --kernel=neighbour --threads=64 p=zeros:64 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: not kerf-run %s --kernel=across --grid=9 --block=512 p=[0,0] 2>&1 | FileCheck %s --check-prefix=ACROSS
// RUN: not kerf-run %s --kernel=stores --threads=2 p=[5] 2>&1 | FileCheck %s --check-prefix=STORES
// RUN: not kerf-run %s --kernel=peek --threads=8 p=zeros:9 2>&1 | FileCheck %s --check-prefix=PEEK

// SHARED: error: data race: {{.*}} tile[
__global__ void neighbour(int *p) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncwarp();
  p[threadIdx.x] = tile[threadIdx.x ^ 32];
}

// A barrier does not order blocks, even ones that never run at the same time.
// ACROSS: error: data race: thread 0 of block 8 reads p[0]
// ACROSS: note: thread 0 of block 0 writes
__global__ void across(int *p) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    p[0] = 1;
  __syncthreads();
  if (blockIdx.x == 8 && threadIdx.x == 0)
    p[1] = p[0];
}

// STORES: writes p[0] [data-race]
__global__ void stores(int *p) { *p = threadIdx.x; }

// PEEK: atomically updates
__global__ void peek(int *p) {
  atomicAdd(p, 1);
  p[1 + threadIdx.x] = *p;
}
