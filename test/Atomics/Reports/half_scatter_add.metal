// Duplicate indices lose half-precision updates and Metal has no 16-bit atomic, so the repair must
// swap the enclosing 32-bit word without harming the other half.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --threads=3,8 src=iota:24 index=random:8:0:1 dst=zeros:6 'p={"rows":8,"width":3,"alpha":0.5}'
#include <metal_stdlib>
using namespace metal;

struct ScatterParams {
    uint rows;
    uint width;
    float alpha;
};

[[kernel]] void index_add_f16(const device half *src      [[buffer(0)]],
                              const device int *index     [[buffer(1)]],
                              device half *dst            [[buffer(2)]],
                              constant ScatterParams &p   [[buffer(3)]],
                              uint2 pos [[thread_position_in_grid]]) {
  if (pos.x >= p.width || pos.y >= p.rows) return;
  device half *row = dst + uint(index[pos.y]) * p.width;
  row[pos.x] += half(p.alpha) * src[pos.y * p.width + pos.x];
}
