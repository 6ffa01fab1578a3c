// Cooperative groups: generic ones, tiles of tiles, and partitions by a label.

// RUN: %differential %s --grid=2 --block=64 x=random:128:0:9 out=zeros:128

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__device__ int total(cg::thread_group group, int *scratch, int value) {
  int rank = group.thread_rank();
  scratch[rank] = value;
  group.sync();
  int sum = 0;
  for (unsigned other = 0; other < group.size(); ++other)
    sum += scratch[other];
  group.sync();
  return sum;
}

__global__ void sums(const int *x, int *out) {
  __shared__ int whole[64], parts[64];
  cg::thread_block block = cg::this_thread_block();
  int i = blockIdx.x * 64 + threadIdx.x;
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto quad = cg::tiled_partition<4>(warp);
  int result = total(block, whole, x[i]);
  result += 3 * total(cg::tiled_partition(block, 16), parts + threadIdx.x / 16 * 16, x[i]);
  result += 5 * cg::reduce(quad, x[i], cg::greater<int>()) * quad.meta_group_rank();
  result += 7 * cg::reduce(cg::binary_partition(warp, x[i] & 1), x[i], cg::plus<int>());
  out[i] = result + 11 * cg::labeled_partition(warp, x[i]).thread_rank();
}

#ifdef WIDE
// A tile of several warps stops only the kernel that has one.
// RUN: %status 1 kerf %s -DWIDE --to=msl --keep-going 2>&1 | FileCheck %s
// CHECK-DAG: kernel void sums(
__global__ void wide(int *out) {
  __shared__ cg::block_tile_memory<128> scratch;
  auto tile = cg::tiled_partition<64>(cg::this_thread_block(scratch));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: a call of 'reduce' cannot be translated
  out[threadIdx.x] = cg::reduce(tile, 1, cg::plus<int>());
}
#endif
