// One text serves instances of which Metal can add some natively and some not.
// RUN: %differential %s --kernel=sum_float --threads=20 p=[0,0]
// RUN: %differential %s --kernel=sum_half --threads=20 p=[0,0]
// RUN: %differential %s --kernel=sum_ulong --threads=20 p=[4294967290,4294967300]
#include <metal_stdlib>
using namespace metal;

template <typename T> kernel void sum(device T *p, uint i [[thread_position_in_grid]]) {
  p[0] += T(i);
  p[1] -= 1;
}
template [[host_name("sum_float")]] kernel void sum<float>(device float *, uint);
template [[host_name("sum_half")]] kernel void sum<half>(device half *, uint);
template [[host_name("sum_ulong")]] kernel void sum<ulong>(device ulong *, uint);
