// References, threadgroup arguments, function constants and a library array.
// RUN: %differential %s --threads=4 --block=4 --shared=64 'state=[{"sums":[1,2,3,4]}]' \
// RUN:   'scale={"by":[1,2,3],"plus":5}' twice=true
#include <metal_stdlib>
using namespace metal;

constant bool twice [[function_constant(0)]];
constant int factor = twice ? 2 : 1;
struct State { int sums[4]; };
struct Scale { int3 by; int plus; };

kernel void arguments(device State &state, constant Scale &scale, threadgroup int *stage,
                      ushort t [[thread_position_in_threadgroup]]) {
  stage[t] = state.sums[t] * scale.by.z;
  threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
  array<int, 2> terms = {stage[3 - t] * factor, scale.plus};
  state.sums[t] = terms[0] + terms[1];
}
