// Line information does not cost a loop its form, and is not left in the output.
// RUN: glslangValidator -V -g %s -o %t.spv
// RUN: kerf %t.spv | FileCheck %s --implicit-check-not='#line'
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { int values[]; } data;

void main() {
  uint i = gl_GlobalInvocationID.x;
  // CHECK: for (int k = 0; k < 4; k++)
  for (int k = 0; k < 4; k++)
    data.values[i] += k;
  // CHECK: while (data.values[i] > 100)
  while (data.values[i] > 100)
    data.values[i] /= 2;
}
