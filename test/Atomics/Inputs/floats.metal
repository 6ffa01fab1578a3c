// Every update of a float of type T, in device and in threadgroup memory.
#include <metal_stdlib>
using namespace metal;

#define UPDATE(p)                                                                                  \
  p[0] += x;                                                                                       \
  p[1] -= x;                                                                                       \
  p[2] = T(min(float(p[2]), float(x)));                                                            \
  if (x > p[3])                                                                                    \
    p[3] = x;                                                                                      \
  if (i < 3) {                                                                                     \
    p[4] *= T(-2);                                                                                 \
    p[5] /= T(2);                                                                                  \
    p[6] = p[6] * T(0.5f) + T(1);                                                                  \
  }

kernel void k(device T *p, device T *fromGroup, uint i [[thread_position_in_threadgroup]],
              uint group [[threadgroup_position_in_grid]]) {
  threadgroup T s[7];
  if (i < 7)
    s[i] = T(-3);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  T x = T(float(i % 8) - 5);
  UPDATE(p)
  UPDATE(s)
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (i < 7)
    fromGroup[group * 7 + i] = s[i];
}
