// What keeps an MSL kernel from having a twin, and a twin that is right in spite of its text.
// RUN: kerf %s -Rpass 2>&1 >/dev/null | grep -F twin | grep -F '[pass]' | FileCheck %s
// DEFINE: %{run} = %differential %s --only=msl --levels=2 --seeds=1 --threads=2201 --block=96 \
// DEFINE:   x=random:2201:0:9 total=[0]
// RUN: %{run} --kernel=narrow
// RUN: %{run} --kernel=special
#include <metal_stdlib>
using namespace metal;

// The twin's threadgroups are whole, so a barrier would wait for threads beyond the dispatch.
// CHECK: 'waits' gets no coarsened twin: some threads may leave before a barrier
kernel void waits(device const int *x, device int *total, uint i [[thread_position_in_grid]]) {
  threadgroup_barrier(mem_flags::mem_device);
  *total += x[i];
}

// CHECK: 'unmodelled' gets no coarsened twin: a parameter may depend on the launch
kernel void unmodelled(device int *total, uint i [[thread_position_in_grid]],
                       uint quad [[quadgroup_index_in_threadgroup]]) {
  *total += i + quad;
}

#define FOUR(p) constant int &p##0, constant int &p##1, constant int &p##2, constant int &p##3
// CHECK: 'crowded' gets no coarsened twin: no buffer index is free
kernel void crowded(device const int *x, device int *total, FOUR(a), FOUR(b), FOUR(c), FOUR(d),
                    FOUR(e), FOUR(f), FOUR(g), uint i [[thread_position_in_grid]]) {
  *total += x[i];
}

// CHECK: 'narrow' gets a coarsened twin
kernel void narrow(device const int *x, device int *total, ushort2 at [[thread_position_in_grid]],
                   ushort2 size [[threads_per_grid]], ushort2 groups [[threadgroups_per_grid]]) {
  *total += x[size.x - 1 - at.x] * groups.x;
}

template <typename T> kernel void only(device const T *x, device T *total, uint i);
// CHECK: 'only' gets no coarsened twin: it is an explicit specialisation
template <>
[[host_name("special")]] kernel void only<int>(device const int *x, device int *total,
                                               uint i [[thread_position_in_grid]]) {
  *total += x[i];
}
