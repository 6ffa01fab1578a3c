// Each kind of resource has only so many indices, and each index one owner.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <metal_stdlib>
using namespace metal;

// CHECK: error: 'out' needs buffer index 31, but Metal has only 0 to 30
kernel void buffers(device int *out [[buffer(31)]]) {}

// CHECK: error: 'images' needs texture index 128
kernel void textures(array<texture2d<float>, 9> images [[texture(120)]]) {}

// CHECK: error: 's' needs sampler index 16
kernel void samplers(sampler s [[sampler(16)]]) {}

// CHECK: error: 'b' and 'a' both have buffer index 2
kernel void twice(device int *a [[buffer(2)]], device int *b [[buffer(2)]]) {}
