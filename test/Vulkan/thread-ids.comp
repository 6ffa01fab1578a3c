// RUN: %python %S/compare.py %s %t --block=4,4,2
// Every index, in a workgroup of three dimensions.
#version 450
#extension GL_GOOGLE_include_directive : require
#define WORKGROUP local_size_x = 4, local_size_y = 4, local_size_z = 2
#include "Inputs/harness.glsl"

void main() {
  // The rows of the results are for a grid of one dimension.
  if (gl_WorkGroupID.y != 0u || gl_WorkGroupID.z != 0u)
    return;
  put(gl_GlobalInvocationID);
  put(gl_LocalInvocationID);
  put(gl_WorkGroupID);
  put(gl_NumWorkGroups);
  put(gl_WorkGroupSize);
}
