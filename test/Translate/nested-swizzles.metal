// A store through a swizzle of a swizzle; and through members that only look like one.
// RUN: %differential %s --threads=1 o=[[1,2,3,4]] total=[[0,0,0,0]]
// RUN: kerf-run %s --threads=1 o=[[1,2,3,4]] total=[[0,0,0,0]] | FileCheck %s
// RUN: kerf %s -o %t.metal && kerf-run %t.metal --threads=3 o=zeros:3 total=[[0,0,0,0]] | grep -F '"total": [[0, 0, 3, 0]]'

// CHECK: "o": {{\[\[}}5, 9, 14, 8]]
struct Pixel { int3 rgb; int r; };
kernel void k(device int4 *o, device int4 *total, uint i [[thread_position_in_grid]]) {
  int4 c = o[i];
  Pixel p = {int3(0), 0};
  p.rgb.r = 5;
  c.rgb.r = p.rgb.r + p.r;
  c.zyx.x += 10;
  c.zw.x++;
  c.wzy.xz = int2(8, 9);
  o[i] = c;
  total->zyx.x += 1;
}
