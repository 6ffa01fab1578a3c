// RUN: kerf-run %s --kernel=scale_half --threads=1 p=[1.5] | FileCheck %s --check-prefix=UNSET
// RUN: kerf-run %s '--kernel=scale<float>' --threads=1 p=[1.5] factor=4 | FileCheck %s
// UNSET: [3]
// CHECK: [6]
using namespace metal;
constant int factor [[function_constant(0)]];
constant int chosen = is_function_constant_defined(factor) ? factor : 2;

template <class T> kernel void scale(device T *p) { *p *= chosen; }
template [[host_name("scale_half")]] kernel void scale<half>(device half *);
