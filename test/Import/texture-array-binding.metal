// An array of textures takes texture indices, so the buffer after it is still buffer 0.
// RUN: kerf %s --to=mlir | grep kerf.param | FileCheck %s
// CHECK: "images" {binding = 0
// CHECK: "last" {binding = 3
// CHECK: "out" {binding = 0
#include <metal_stdlib>
using namespace metal;

kernel void pick(array<texture2d<float>, 3> images, texture2d<float> last, device float4 *out) {
  *out = images[1].read(uint2(0)) + last.read(uint2(0));
}
