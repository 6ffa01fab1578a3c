// An MSL barrier orders only the memory that it names.
// RUN: kerf-run %s -DFLAGS=mem_device --threads=2 p=zeros:4 | FileCheck %s
// RUN: not kerf-run %s -DFLAGS=mem_threadgroup --threads=2 p=zeros:4 2>&1 | grep data-race
// CHECK: {"p": [1, 2, 2, 1]}
using namespace metal;
kernel void swap(device int *p, uint i [[thread_position_in_grid]]) {
  p[i] = i + 1;
  threadgroup_barrier(mem_flags::FLAGS);
  p[2 + i] = p[1 - i];
}
