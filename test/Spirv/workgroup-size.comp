// The workgroup size is a launch fact, unless the host can change it.
// RUN: glslangValidator -V -g -DSIZE='local_size_x=1' %s -o %t.one.spv
// RUN: kerf %t.one.spv | FileCheck %s
// RUN: glslangValidator -V -g -DSIZE='local_size_x=2' %s -o %t.two.spv
// RUN: not kerf --check %t.two.spv 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: glslangValidator -V -g -DSIZE='local_size_x_id=0' %s -o %t.open.spv
// RUN: not kerf --check %t.open.spv 2>&1 | FileCheck %s --check-prefix=RACE
#version 450
layout(SIZE) in;
layout(binding = 0) buffer Sums { float sums[]; };

// CHECK: kerf: block=1,1,1
// CHECK-NEXT: kernel void main0(
// CHECK-NOT: atomic
// RACE: [lost-update]
void main() { sums[gl_WorkGroupID.x] += 1.0; }
