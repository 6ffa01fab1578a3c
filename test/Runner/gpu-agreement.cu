// kerf-run must compute what a GPU does. Inputs/gpu-agreement.txt is what this program printed on an
// H200, built with `nvcc -arch=sm_90`.
// RUN: rm -f %t; for k in integers conversions math halves shuffles votes reductions atomics scan \
// RUN:     transpose tiles objects; do \
// RUN:   kerf-run %s --kernel=$k --sm=90 --grid=2 --block=40 --shared=160 out=zeros:80 >> %t; done
// RUN: diff %t %S/Inputs/gpu-agreement.txt

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdio.h>

namespace cg = cooperative_groups;

__device__ int self() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned noise(unsigned n = 0) { return (self() + 97 * n + 1) * 2654435761u; }
__device__ unsigned lanes() { return threadIdx.x < 32 ? ~0u : 0xff; }
template <class... Parts> __device__ int digest(Parts... parts) {
  unsigned sum = 0;
  ((sum = sum * 31 + unsigned(parts)), ...);
  return sum;
}

__global__ void integers(int *out) {
  unsigned a = noise(), b = noise(1);
  out[self()] = digest(__clz(a >> self() % 32), __ffs(a), __popc(a), __brev(a), __mulhi(a, b),
                       __umul24(a, b), __mul24(a, b), __byte_perm(a, b, 0x5072), __sad(a, b, 3),
                       __funnelshift_l(a, b, self()), __dp4a(int(a), int(b), 1), __vaddss4(a, b),
                       __vabsdiffu2(a, b), int(a) % 7, __fns(a, 3, 2), __rhadd(a, b));
}

__global__ void conversions(int *out) {
  float x = (self() - 40) * 0.25f, huge = x * 1e9f;
  out[self()] = digest(int(x), unsigned(x), int(huge), unsigned(huge), __float2int_rn(x),
                       __float2int_rd(x), lroundf(x), __float_as_int(float(noise())));
}

__global__ void math(int *out) {
  float x = self() * 0.11f + 0.03f;
  int exponent;
  float sum = sinf(x) + logf(x) + powf(x, 1.5f) + rsqrtf(x) + erff(x) + atan2f(x, 2) + cospif(x) +
              fmodf(x, 0.7f) + frexpf(x, &exponent) + float(tanh(double(x))) + __saturatef(x);
  out[self()] = int(sum * 500) + exponent;
}

__global__ void halves(int *out) {
  __half a = __float2half(self() * 0.37f), b = 1.7f;
  __half2 pair = __hfma2(__halves2half2(a, b), __half2half2(b), __half2half2(a));
  __nv_bfloat16 c = __float2bfloat16(self() * 13.3f);
  out[self()] = digest(__half_as_ushort(a * b), __half_as_ushort(a / b), __half2int_rn(a - b),
                       __half_as_ushort(pair.x), __bfloat16_as_ushort(c * c), a > b);
}

__global__ void shuffles(int *out) {
  int v = noise();
  out[self()] = digest(__shfl_sync(lanes(), v, 11, 8), __shfl_up_sync(lanes(), v, 3),
                       __shfl_down_sync(lanes(), v, 2, 4), __shfl_xor_sync(lanes(), v, 5),
                       __shfl_xor_sync(lanes(), v, 4, 4), __shfl_sync(lanes(), v * 3.0, 1) > 0);
}

__global__ void votes(int *out) {
  unsigned key = noise() >> 30, peers = __match_any_sync(lanes(), key);
  out[self()] = digest(peers, __ballot_sync(lanes(), key & 1), __all_sync(peers, self() < 70),
                       __any_sync(lanes(), self() == 35), __syncthreads_count(key == 2));
}

__global__ void reductions(int *out) {
  unsigned peers = __match_any_sync(lanes(), self() % 3);
  out[self()] = digest(__reduce_add_sync(peers, noise()), __reduce_min_sync(peers, int(noise())),
                       __reduce_xor_sync(lanes(), noise()));
}

__global__ void atomics(int *out) {
  unsigned *words = (unsigned *)out;
  atomicAdd(&out[noise() >> 28], 1);
  atomicMin(&out[16], int(noise()));
  atomicMax(&words[17], noise());
  atomicXor(&out[18], noise());
  atomicInc(&words[19], 6);
  atomicDec(&words[20], 8);
  atomicAdd((float *)&out[21], 0.5f);
  atomicAdd((unsigned long long *)&out[22], noise());
  atomicAdd((__half *)&out[24] + self() % 2, 1.0f);
  atomicCAS(&out[25], 0, 4);
}

__global__ void scan(int *out) {
  extern __shared__ int sums[];
  sums[threadIdx.x] = noise() >> 24;
  for (int distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    int earlier = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
    __syncthreads();
    sums[threadIdx.x] += earlier;
  }
  out[self()] = sums[threadIdx.x];
}

__global__ void transpose(int *out) {
  __shared__ short2 tile[5][8];
  tile[threadIdx.x / 8][threadIdx.x % 8] = make_short2(self(), noise());
  __syncthreads();
  short2 cell = tile[threadIdx.x % 5][threadIdx.x / 5];
  out[self()] = digest(cell.x, cell.y);
}

__global__ void tiles(int *out) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  out[self()] = digest(cg::reduce(tile, self(), cg::plus<int>()), tile.shfl_up(self(), 1),
                       tile.ballot(self() % 3), tile.meta_group_rank());
}

struct Tree {
  int weight;
  __device__ int sum(int depth) const { return depth ? Tree{weight + 1}.sum(depth - 1) + sum(depth / 2) : weight; }
};
__constant__ int primes[] = {2, 3, 5, 7};

__global__ void objects(int *out) {
  int *heap = (int *)malloc(8), local[4] = {};
  int *rows[] = {heap, local + self() % 3};
  auto put = [&](int row, int value) { rows[row][1] = value; };
  put(0, Tree{self()}.sum(self() % 6));
  put(1, primes[self() % 4]);
  out[self()] = digest(heap[1], local[1], local[2], local[3]);
  free(heap);
}

int main() {
  void (*kernels[])(int *) = {integers,   conversions, math, halves,    shuffles, votes,
                              reductions, atomics,     scan, transpose, tiles,    objects};
  int *out;
  cudaMallocManaged(&out, 80 * sizeof(int));
  for (auto kernel : kernels) {
    cudaMemset(out, 0, 80 * sizeof(int));
    kernel<<<2, 40, 160>>>(out);
    if (cudaDeviceSynchronize() != cudaSuccess)
      return 1;
    for (int i = 0; i < 80; ++i)
      printf(i ? ", %d" : "{\"out\": [%d", out[i]);
    printf("]}\n");
  }
}
