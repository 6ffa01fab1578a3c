// A racy histogram over runtime arrays is repaired, at the line of the shader's own source.
// RUN: glslangValidator -V -g %s -o %t.spv
// RUN: not kerf --check %t.spv 2>&1 | FileCheck %s --check-prefix=FOUND
// RUN: kerf %t.spv -o %t.metal && kerf %t.spv -o %t.cu
// DEFINE: %{arguments} = --kernel=main0 --grid=2 --block=4 'spvBufferSizeConstants=[28]'
// DEFINE: %{buffers} = 'keysBlock={"keys":[0,1,5,3,1,9,2]}' 'result={"seen":0,"bins":[0,0,0,0]}'
// RUN: kerf-run %t.metal %{arguments} %{buffers} | FileCheck %s
// RUN: kerf-run %t.cu %{arguments} %{buffers} | FileCheck %s
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Histogram { uint seen; uint bins[]; } result;

// CHECK: {"seen": 7, "bins": [1, 4, 1, 1]}
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= keys.length())
    return;
  // FOUND: histogram.comp:[[@LINE+1]]:3: error: {{.*}} [lost-update]
  result.bins[keys[i] % 4u] += 1u;
  // FOUND: histogram.comp:[[@LINE+1]]:3: error: {{.*}} [lost-update]
  result.seen++;
}
