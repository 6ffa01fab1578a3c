// A coarsened twin's walk over the threadgroups that the caller asked for.

#pragma once

#include <metal_stdlib>
using namespace metal;

// helper: kerf_first_batch kerf_batch kerf_next_batch kerf_in_grid kerf_block_count kerf_block_at
// kerf_grid_of kerf_index
struct kerf_index {
  uint x, y, z;
};

/// `Size` threadgroups in a row, from `first` along x, of the grid that the caller asked for. The
/// real threadgroups deal the batches out in turn.
template <uint Size> struct kerf_batch {
  uint3 first, stride, grid;
  uint width; // grid.x, rounded up to whole batches
};

/// `group` is this threadgroup's place in the real grid, a row of `groups`.
template <uint Size> kerf_batch<Size> kerf_first_batch(uint3 grid, uint group, uint groups) {
  uint across = (grid.x + Size - 1) / Size;
  uint2 n = uint2(group, groups), x = n % across * Size, row = n / across;
  uint2 y = row % grid.y, z = row / grid.y;
  return {uint3(x[0], y[0], z[0]), uint3(x[1], y[1], z[1]), grid, across * Size};
}

template <uint Size> bool kerf_in_grid(kerf_batch<Size> batch) {
  return batch.first.z < batch.grid.z;
}

template <uint Size> void kerf_next_batch(thread kerf_batch<Size> &batch) {
  uint3 at = batch.first + batch.stride;
  if (at.x >= batch.width)
    at = uint3(at.x - batch.width, at.y + 1, at.z);
  if (at.y >= batch.grid.y)
    at = uint3(at.x, at.y - batch.grid.y, at.z + 1);
  batch.first = at;
}

/// The last batch of a row may be short.
template <uint Size> uint kerf_block_count(kerf_batch<Size> batch) {
  return min(Size, batch.grid.x - batch.first.x);
}

template <uint Size> kerf_index kerf_block_at(kerf_batch<Size> batch, uint k) {
  return {batch.first.x + k, batch.first.y, batch.first.z};
}

template <uint Size> kerf_index kerf_grid_of(kerf_batch<Size> batch) {
  return {batch.grid.x, batch.grid.y, batch.grid.z};
}

// end of helpers
