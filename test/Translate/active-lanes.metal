// A SIMD-group function covers the lanes that reach it together.
// RUN: %differential %s --threads=45 --block=64 in=random:45:0:9 out=zeros:45
#include <metal_stdlib>
using namespace metal;

static int ranked(int v) { return simd_prefix_exclusive_sum(v) + simd_max(v); }

kernel void lanes(device const int *in, device int4 *out, uint i [[thread_position_in_grid]]) {
  int v = in[i];
  if (v == 8)
    return;
  int4 result = simd_sum(v);
  if (v % 2)
    result.y = ranked(v);
  else
    result.y = simd_min(v + int(i)) + simd_is_first();
  for (int k = 0; k < v; ++k) {
    if (k + v == 9)
      break;
    result.z += simd_sum(1);
  }
  result.w = simd_prefix_inclusive_sum(v);
  out[i] = result;
}
