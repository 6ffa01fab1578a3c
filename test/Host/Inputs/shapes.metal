// Each kind of argument that an MSL kernel can take.
#include <metal_stdlib>
using namespace metal;

struct Settings {
  bool enabled;
  float3 axis;
  packed_float3 origin;
  ushort steps[3];
  float3x3 turn;
};

constant uint extra [[function_constant(3)]];
constant float gain [[function_constant(4)]];

// kerf: block=8,8
kernel void twice(device float **rows [[buffer(0)]], constant uint *lengths [[buffer(1)]],
                  uint2 at [[thread_position_in_grid]]) {
  if (at.x < lengths[at.y])
    rows[at.y][at.x] *= 2;
}

kernel void total(const device int ***cube [[buffer(0)]], device int &sum [[buffer(1)]],
                  uint i [[thread_position_in_grid]]) {
  sum += cube[i][0][0];
}

kernel void configure(constant Settings &settings [[buffer(0)]], device float4 *out [[buffer(5)]],
                      threadgroup float *first [[threadgroup(0)]],
                      threadgroup uint *second [[threadgroup(1)]],
                      uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
  first[t] = settings.axis.z + settings.origin.y + settings.turn[2][1];
  second[t] = settings.steps[2] + extra;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  out[i] = float4(first[0], second[0], is_function_constant_defined(gain) ? gain : -1.0f, 0);
}

kernel void blend(texture2d<float> source [[texture(0)]], sampler how [[sampler(0)]],
                  texture2d<float, access::write> target [[texture(1)]],
                  uint2 at [[thread_position_in_grid]]) {
  target.write(source.sample(how, float2(at) + float2(1, 0.5f)), at);
}
