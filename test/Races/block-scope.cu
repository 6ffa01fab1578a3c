// An atomic of block scope does not hold against other blocks.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// Metal has only the wider scope, so the translation is right.
// RUN: kerf %s --kernel=total -o %t.metal
// RUN: kerf-run %t.metal --grid=4 --block=32 sum=zeros:1 | FileCheck %s --check-prefix=SUM
// SUM: 128

#include <cuda/atomic>

__global__ void total(int *sum) {
  if (blockIdx.x < 4)
    // CHECK: :[[@LINE+2]]:{{.*}} error: thread {{.*}} both touch 'sum', but the atomic holds only within a block [data-race]
    // CHECK: note: give the atomic the scope of the device
    atomicAdd_block(sum, 1);
}

__global__ void by_key(int *bins, const int *key) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: one thread atomically updates an element of 'bins' that another may write from another block
  atomicMax_block(&bins[key[blockIdx.x * blockDim.x + threadIdx.x]], 1);
}

__global__ void by_reference(int *sum) {
  cuda::atomic_ref<int, cuda::thread_scope_block> all(*sum);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} holds only within a block
  all.fetch_add(blockIdx.x);
}

__global__ void in_assembly(unsigned *sum) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} holds only within a block
  asm volatile("red.cta.global.add.u32 [%0], %1;" ::"l"(sum), "r"(blockIdx.x));
}

__global__ void within_blocks(int *sums, int *all, const int *key) {
  __shared__ int bins[64];
  atomicAdd_block(&bins[key[threadIdx.x]], 1);
  atomicAdd_block(&sums[blockIdx.x], 1);
  cuda::atomic_ref<int, cuda::thread_scope_device>(*all).fetch_add(1);
}
