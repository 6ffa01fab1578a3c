// Bindings that could not work are an error, and nothing is written.
// RUN: rm -f %t.cuh %t.swift %t.out.metal
// RUN: not kerf %s -o %t.out.metal --host=%t.cuh 2>&1 | FileCheck %s --check-prefix=CUDA
// RUN: not kerf %s -o %t.out.metal --host=%t.swift 2>&1 | FileCheck %s --check-prefix=MEMBERS
// RUN: not ls %t.cuh && not ls %t.swift && not ls %t.out.metal

// CUDA: error: CUDA bindings launch CUDA kernels; pass --to=cuda

#include <metal_stdlib>
using namespace metal;

struct Images {
  texture2d<float, access::write> target, spare;
};

// MEMBERS: :[[@LINE+1]]:{{.*}} error: host bindings cannot pass 'images': its members are bound one by one
kernel void clear(Images images, uint2 at [[thread_position_in_grid]]) {
  images.target.write(float4(0), at);
}
