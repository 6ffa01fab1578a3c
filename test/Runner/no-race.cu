// Accesses that meet without harm.
// RUN: kerf-run %s --kernel=same --threads=64 p=[0] --seed=1,2
// RUN: kerf-run %s --kernel=seeded --threads=64 p=[0] --seed=1,2 | FileCheck %s --check-prefix=SEEDED
// RUN: kerf-run %s --kernel=skipped --threads=64 p=[0] --seed=1,2 | FileCheck %s --check-prefix=SKIPPED
// RUN: kerf-run %s --kernel=bytes --threads=8 p=[0,0,0] --seed=1,2 | FileCheck %s --check-prefix=BYTES
// RUN: kerf-run %s --kernel=fenced --grid=5 --block=1 parts=zeros:5 p=[0,0] | FileCheck %s --check-prefix=FENCED

__global__ void same(int *p) { *p = 7; }

// SEEDED: [192]
__global__ void seeded(int *p) {
  int old = *p, assumed;
  do {
    assumed = old;
    old = atomicCAS(p, assumed, assumed + 3);
  } while (old != assumed);
}

// SKIPPED: [63]
__global__ void skipped(int *p) {
  if (int(threadIdx.x) > *p)
    atomicMax(p, threadIdx.x);
}

// BYTES: [127, 0, 9]
__global__ void bytes(unsigned char *p) {
  if (threadIdx.x == 7)
    p[2] = 9;
  else
    atomicOr((unsigned *)p, 1 << threadIdx.x);
}

// FENCED: "p": [5, 10]
__global__ void fenced(int *parts, int *p) {
  parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicAdd(p, 1) == gridDim.x - 1)
    for (int i = 0; i < gridDim.x; ++i)
      p[1] += parts[i];
}
