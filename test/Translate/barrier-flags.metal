// A barrier without the flag for its memory is a race in Metal, but not once it is CUDA's.

// RUN: %status 1 kerf --check %s 2>&1 | grep 'add mem_flags::mem_threadgroup'
// RUN: kerf %s -o %t.cu && kerf-run %t.cu --threads=64 out=zeros:64 | FileCheck %s
// CHECK: [63, 62, 61,

#include <metal_stdlib>
using namespace metal;

kernel void reverse(device int *out, uint i [[thread_index_in_threadgroup]]) {
  threadgroup int values[64];
  values[i] = i;
  threadgroup_barrier(mem_flags::mem_none);
  out[i] = values[63 - i];
}
