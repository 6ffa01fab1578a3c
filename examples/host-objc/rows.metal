#include <metal_stdlib>
using namespace metal;

// The grid is as wide as the longest row.
kernel void scale(device float **rows, constant uint *lengths, constant float &factor,
                  device float &total, uint2 at [[thread_position_in_grid]]) {
  if (at.x < lengths[at.y]) {
    rows[at.y][at.x] *= factor;
    total += rows[at.y][at.x];
  }
}
