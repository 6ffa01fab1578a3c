// The buffers that compare.py fills and reads. Each of 64 threads has eight integers and eight
// floats to start from, and appends its results to its own rows with `put`.

#ifndef WORKGROUP
#define WORKGROUP local_size_x = 32
#endif
layout(WORKGROUP) in;

layout(binding = 0) readonly buffer Given {
  int ints[64][8];    // The first two run through pairs of edge cases.
  float reals[64][8]; // Between -4 and 4.
} given;
layout(binding = 1) buffer Results {
  int totals[32];
  int ints[64][48];
  float reals[64][48];
} results;

#define ID (gl_WorkGroupID.x * 32u + gl_LocalInvocationIndex)
#define I(k) given.ints[ID][k]
#define U(k) uint(I(k))
#define F(k) given.reals[ID][k]
#define I4(k) ivec4(I(k), I(k + 1), I(k + 2), I(k + 3))
#define F4(k) vec4(F(k), F(k + 1), F(k + 2), F(k + 3))

int intCount = 0, realCount = 0;

void put(int value) { results.ints[ID][intCount++] = value; }
void put(float value) { results.reals[ID][realCount++] = value; }
void put(uint value) { put(int(value)); }
void put(bool value) { put(int(value)); }
void put(vec2 v) { put(v.x); put(v.y); }
void put(vec3 v) { put(v.xy); put(v.z); }
void put(vec4 v) { put(v.xy); put(v.zw); }
void put(ivec2 v) { put(v.x); put(v.y); }
void put(ivec3 v) { put(v.xy); put(v.z); }
void put(ivec4 v) { put(v.xy); put(v.zw); }
void put(uvec2 v) { put(ivec2(v)); }
void put(uvec3 v) { put(ivec3(v)); }
void put(uvec4 v) { put(ivec4(v)); }
void put(bvec4 v) { put(ivec4(v)); }
void put(mat2 m) { put(m[0]); put(m[1]); }
void put(mat3 m) { put(m[0]); put(m[1]); put(m[2]); }
void put(mat4 m) { put(m[0]); put(m[1]); put(m[2]); put(m[3]); }
