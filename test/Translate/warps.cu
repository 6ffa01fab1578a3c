// CUDA's shuffles and votes, also within parts of a warp.
// RUN: %differential %s --grid=1 --block=64 in=random:64:0:5 out=zeros:64 wide=zeros:64

__global__ void warps(const int *in, unsigned *out, long long *wide) {
  int t = threadIdx.x, v = in[t];
  unsigned sum = __shfl_down_sync(~0u, v, 3, 8) + 3 * __shfl_up_sync(~0u, v, 2, 16);
  sum += 5 * __shfl_xor_sync(~0u, v, 5) + 7 * __shfl_sync(~0u, v, 9, 4);
  sum += __popc(__ballot_sync(~0u, v > 2)) + __any_sync(~0u, v > 3) + __all_sync(~0u, v > 0);
  out[t] = sum ^ __match_any_sync(~0u, v);
  wide[t] = __shfl_sync(~0u, (long long)v << 40, t + 1);
}
