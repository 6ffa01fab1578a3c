// The first lane of every SIMD group adds to the same total, so that add must be atomic for both
// the float and the int instantiation.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --kernel=sum_all_f32 --grid=2 --block=64 in=iota:128 out=[1] n=100
#include <metal_stdlib>
using namespace metal;

template <typename T>
kernel void sum_all(device const T *in  [[buffer(0)]],
                    device T *out       [[buffer(1)]],
                    constant uint &n    [[buffer(2)]],
                    uint gid  [[thread_position_in_grid]],
                    uint lane [[thread_index_in_simdgroup]]) {
  T mine = gid < n ? in[gid] : T(0);
  mine = simd_sum(mine);
  if (lane == 0) {
    *out += mine;
  }
}

#define INSTANTIATE_SUM(name, type)                                   \
  template [[host_name("sum_all_" #name)]] kernel void sum_all<type>( \
      device const type *, device type *, constant uint &, uint, uint);

INSTANTIATE_SUM(f32, float)
INSTANTIATE_SUM(i32, int)
