// Each twin has a name of its own for the host, however its kernel came by one.
// RUN: kerf %s -o %t.metal --manifest=%t.json
// RUN: FileCheck %s < %t.json
// RUN: kerf %t.metal | cmp - %t.metal
// RUN: kerf %t.metal --to=cuda | not grep "kerf_gri[d]"
// RUN: kerf %s -o %t.cu --manifest=%t.json
// RUN: FileCheck %s --check-prefix=CUDA < %t.json
// DEFINE: %{run} = %differential %s --levels=2 --seeds=1 --threads=2201 --block=33 \
// DEFINE:   x=random:2201:0:9 total=[0]
// RUN: %{run} --kernel=sum_int
// RUN: %{run} --kernel=sum_uint
// RUN: %{run} --kernel=sum_float
// RUN: %{run} --kernel=renamed
// RUN: %{run} --kernel=stats::count
#include <metal_stdlib>
using namespace metal;

template <typename T>
kernel void sum(device const T *x, device T *total, uint i [[thread_position_in_grid]]) {
  *total += x[i];
}
// CHECK-DAG: "entry": "sum_int_coarse"
template [[host_name("sum_int")]] kernel void sum<int>(device const int *, device int *, uint);
// CHECK-DAG: "entry": "sum_uint_coarse"
template [[host_name("sum_uint")]] [[kernel]] decltype(sum<uint>) sum<uint>;
#define INSTANTIATE(T) template [[host_name("sum_" #T)]] [[kernel]] decltype(sum<T>) sum<T>
// CHECK-DAG: "entry": "sum_float_coarse"
INSTANTIATE(float);

// CHECK-DAG: "entry": "renamed_coarse"
// CUDA-DAG: "launcher": "renamed_launch"
[[host_name("renamed")]] kernel void original(device const int *x [[buffer(0)]],
                                              device int *total [[buffer(2)]],
                                              uint i [[thread_position_in_grid]]) {
  *total ^= x[i];
}

namespace stats {
// CHECK-DAG: "entry": "stats::count_coarse"
// CUDA-DAG: "launcher": "stats::count_launch"
kernel void count(device const int *x, device int *total, uint i [[thread_position_in_grid]]) {
  if (x[i] > 4)
    ++*total;
}
} // namespace stats
