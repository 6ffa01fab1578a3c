// What a host must know reaches the manifest, and buffers are numbered by set and binding.
// RUN: glslangValidator -V %s -o %t.spv
// RUN: kerf %t.spv --manifest=%t.json | FileCheck %s --check-prefix=MSL
// RUN: %python -m json.tool --compact --sort-keys %t.json | FileCheck %s
#version 450
layout(local_size_x = 16, local_size_y = 2, local_size_x_id = 7) in;
layout(constant_id = 3) const float gain = 0.5;
layout(push_constant) uniform Push { uint first; } push;
layout(set = 1, binding = 0) buffer Samples { uint rate; vec2 samples[]; } signal;
layout(set = 0, binding = 5) uniform Filter { vec4 taps; } weights;

// MSL-DAG: weights {{\[\[}}buffer(0)]]
// MSL-DAG: signal {{\[\[}}buffer(1)]]
// MSL-DAG: push {{\[\[}}buffer(2)]]
// MSL-DAG: spvBufferSizeConstants {{\[\[}}buffer(3)]]
// CHECK-DAG: {"binding":5,"bytes":16,"kind":"uniform_buffer","name":"Filter","set":0}
// CHECK-DAG: "runtime_array":{"member":"samples","offset":8,"stride":8},"set":1}
// CHECK-DAG: "kind":"push_constants"
// CHECK-DAG: "kind":"buffer_sizes"
// CHECK-DAG: {"default":0.5,"id":3,"name":"gain","type":"float"}
// CHECK-DAG: "workgroup_size":[16,2,1],"workgroup_size_ids":[7,-1,-1]
void main() {
  uint i = push.first + gl_GlobalInvocationID.x;
  if (i < signal.samples.length() && gl_GlobalInvocationID.y == 0u)
    signal.samples[i] *= weights.taps.xy * gain;
}
