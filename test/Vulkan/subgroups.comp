// RUN: %python %S/compare.py %s %t
// Subgroup operations, in ways that do not depend on the size of a subgroup.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#include "Inputs/harness.glsl"

void main() {
  int sum = subgroupAdd(I(2)), least = subgroupMin(I(3));
  uint negatives = subgroupBallotBitCount(subgroupBallot(I(4) < 0));
  if (subgroupElect()) {
    atomicAdd(results.totals[0], sum);
    atomicMin(results.totals[1], least);
    atomicAdd(results.totals[2], int(negatives));
  }
  put(subgroupInclusiveAdd(I(5)) - subgroupExclusiveAdd(I(5)));
  put(subgroupBroadcastFirst(ID) + gl_SubgroupInvocationID);
  put(subgroupAll(ID < 32u));
}
