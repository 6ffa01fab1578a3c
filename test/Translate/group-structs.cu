// Cooperative groups shuffle any type.
// RUN: %differential %s --grid=1 --block=32 out=zeros:32
// RUN: kerf-run %s --grid=1 --block=32 out=zeros:32 | FileCheck %s
// CHECK: [7028, 7029, 7029, {{.*}}, 15092, 15093,
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

struct Both {
  int sum;
  float most;
};
__device__ Both join(Both a, Both b) { return {a.sum + b.sum, fmaxf(a.most, b.most)}; }

__global__ void k(int *out) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int t = threadIdx.x;
  Both all = cg::reduce(tile, Both{t, float(t)}, [](Both a, Both b) { return join(a, b); });
  out[t] = all.sum + 1000 * all.most + (tile.shfl_up(char(t), 1) != t);
}
