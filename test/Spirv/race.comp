// A runtime array has more than the one element that MSL declares. The quoted line comes from the
// module, so the source need not be at hand.
// RUN: cp %s %t.comp && glslangValidator -V -g %t.comp -o %t.spv && rm %t.comp
// RUN: not kerf %t.spv 2>&1 | FileCheck %s
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  // CHECK: .comp:[[@LINE+2]]:3: error: {{.*}} [data-race]
  // CHECK-NEXT: values[i] = values[i + 1u] * 0.5;
  values[i] = values[i + 1u] * 0.5;
}
