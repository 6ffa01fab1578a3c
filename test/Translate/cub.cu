// CUB's collectives, against plain loops. Each kernel leaves in `wrong` what it got wrong.
// DEFINE: %{values} = --grid=2 x=random:1000:-99:99
// DEFINE: %{right} = FileCheck %s
// RUN: kerf %s -o %t.metal -Werror
// RUN: kerf-run %s --kernel=in_block --block=25,3 wrong=fill:150:-1 %{values} | %{right}
// RUN: kerf-run %t.metal --kernel=in_block --block=25,3 wrong=fill:150:-1 %{values} | %{right}
// RUN: kerf-run %s --kernel=in_warp --block=64 wrong=fill:128:-1 %{values} | %{right}
// RUN: kerf-run %t.metal --kernel=in_warp --block=64 wrong=fill:128:-1 %{values} | %{right}
// CHECK: "wrong": [0{{(, 0)*}}]
#include <cub/cub.cuh>

struct Later {
  __device__ int operator()(int a, int b) const { return b != 0 ? b : a; }
};

__device__ int sum_of(const int *x, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i)
    sum += x[i];
  return sum;
}

__global__ void in_block(const int *x, int *wrong) {
  using Pair = cub::KeyValuePair<int, float>;
  using Sums = cub::BlockReduce<int, 25, cub::BLOCK_REDUCE_RAKING, 3>;
  using Pairs = cub::BlockReduce<Pair, 25, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 3>;
  using Scan = cub::BlockScan<int, 25, cub::BLOCK_SCAN_RAKING, 3>;
  using Blocked = cub::BlockLoad<int, 25, 4, cub::BLOCK_LOAD_DIRECT, 3>;
  using Striped = cub::BlockLoad<int, 25, 4, cub::BLOCK_LOAD_STRIPED, 3>;
  using Store = cub::BlockStore<int, 25, 1, cub::BLOCK_STORE_DIRECT, 3>;
  __shared__ Sums::TempStorage sums;
  __shared__ Pairs::TempStorage pairs;
  __shared__ Scan::TempStorage scans;
  int t = threadIdx.y * 25 + threadIdx.x, items[4], errors = 0;
  x += blockIdx.x * 300;

  int sum = Sums(sums).Sum(x[t], 70);
  Pair best = Pairs(pairs).Reduce(Pair(t, x[t] / 20), cub::ArgMax());
  if (t == 0) {
    errors |= sum != sum_of(x, 70);
    for (int i = 0; i < 75; ++i)
      errors |= 2 * (x[i] / 20 > best.value || (x[i] / 20 == best.value && i < best.key));
  }

  int total, last;
  Blocked().Load(x, items, 290, 0);
  Scan(scans).ExclusiveSum(items, items, total);
  errors |= 4 * (items[3] != sum_of(x, min(4 * t + 3, 290)) || total != sum_of(x, 290));
  __syncthreads();
  Scan(scans).InclusiveScan(t % 40 == 1 ? t : 0, last, Later());
  errors |= 8 * (last != (t == 0 ? 0 : (t - 1) / 40 * 40 + 1));
  Striped().Load(x, items);
  errors |= 16 * (items[2] != x[150 + t]);

  int result[1] = {errors};
  Store().Store(wrong + blockIdx.x * 75, result);
}

__global__ void in_warp(const int *x, int *wrong) {
  __shared__ cub::WarpReduce<short, 8>::TempStorage sums[8];
  __shared__ cub::WarpScan<int>::TempStorage scans[2];
  int t = threadIdx.x, before, total;
  short sum = cub::WarpReduce<short, 8>(sums[t / 8]).Sum(short(x[t]));
  cub::WarpScan<int>(scans[t / 32]).ExclusiveSum(x[t], before, total);
  wrong[blockIdx.x * 64 + t] = (t % 8 == 0 && sum != sum_of(x + t, 8)) |
                               2 * (before != sum_of(x + t / 32 * 32, t % 32)) |
                               4 * (total != sum_of(x + t / 32 * 32, 32));
}
