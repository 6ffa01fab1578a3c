// Sizes are in pixels, elements or bytes, and mistakes in them are reported.
// RUN: not kerf --check %s --size out=1000000 --memory-budget=1MiB 2>&1 | FileCheck %s --check-prefix=ELEMENTS
// RUN: not kerf --check %s --size tile=33KiB 2>&1 | FileCheck %s --check-prefix=THREADGROUP
// RUN: not kerf --check %s --size image=20000x2:rgba8unorm 2>&1 | FileCheck %s --check-prefix=SIDE
// RUN: not kerf --check %s --size image=2x2:rgb7 2>&1 | FileCheck %s --check-prefix=FORMAT
// RUN: not kerf --check %s --size out=many 2>&1 | FileCheck %s --check-prefix=NUMBER
// RUN: kerf --check %s --size other=4 2>&1 | FileCheck %s --check-prefix=NAME

#include <metal_stdlib>
using namespace metal;

kernel void copy(texture2d<float> image, device float4 *out, threadgroup float4 *tile,
                 uint i [[thread_position_in_grid]], uint t [[thread_position_in_threadgroup]]) {
  tile[t] = image.read(uint2(i, 0));
  out[i] = tile[t];
}

// ELEMENTS: error: 'copy' needs 15.26 MiB of buffers and textures
// THREADGROUP: error: 'copy' needs 33792 bytes of threadgroup memory
// SIDE: error: 'image' has an extent of 20000, but Metal allows 16384
// FORMAT: error: 'rgb7' is not a pixel format
// NUMBER: error: cannot read the size 'out=many'
// NAME: warning: a size is given for 'other', but no kernel takes it
