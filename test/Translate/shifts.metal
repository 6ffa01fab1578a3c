// MSL takes a shift count modulo the width.
// RUN: %differential %s --threads=4 by=[1,32,33,65] narrow=zeros:4 wide=zeros:4
#include <metal_stdlib>
using namespace metal;

kernel void shift(device const uint *by, device uint *narrow, device ulong *wide,
                  uint i [[thread_position_in_grid]]) {
  narrow[i] = 5u << by[i];
  wide[i] = 1ul << 40;
  wide[i] >>= by[i];
}
