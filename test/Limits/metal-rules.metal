// What Clang parses but Apple's compiler refuses.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <metal_stdlib>
using namespace metal;

// CHECK: error: a Metal kernel cannot take 'n' by value
kernel void byValue(int n) {}

// CHECK: error: the positions and sizes of a kernel must have the same number of components
kernel void positions(uint i [[thread_position_in_grid]], uint2 g [[threadgroup_position_in_grid]]) {}

// CHECK: error: only a kernel can declare the threadgroup variable 'tile'
static void stage(uint t) { threadgroup int tile[32]; tile[t] = 0; }
kernel void helper(uint t [[thread_position_in_threadgroup]]) { stage(t); }

union Word { int i; float f; };
struct Arguments { device int *data; Word word; };
// CHECK: error: 'arguments' holds pointers, {{.*}} cannot hold unions
kernel void unions(constant Arguments &arguments) {}
