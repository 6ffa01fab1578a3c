// Reductions and scans over a tile.

#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

#define __CUDA_COMBINER(name, combined) \
  template <class Value> struct name { \
    __device__ Value operator()(Value a, Value b) const { return combined; } \
  };
__CUDA_COMBINER(plus, a + b)
__CUDA_COMBINER(less, b < a ? b : a)
__CUDA_COMBINER(greater, a < b ? b : a)
__CUDA_COMBINER(bit_and, a & b)
__CUDA_COMBINER(bit_or, a | b)
__CUDA_COMBINER(bit_xor, a ^ b)

template <unsigned Size, class Parent, class Value, class Combine>
__device__ Value reduce(thread_block_tile<Size, Parent> tile, Value value, Combine combine) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

template <class Value, class Combine> __device__ Value reduce(coalesced_group group, Value value, Combine combine) {
  Value joined = group.shfl(value, 0);
  for (unsigned rank = 1; rank < group.size(); ++rank)
    joined = combine(joined, group.shfl(value, rank));
  return joined;
}

template <class Group, class Value, class Combine = plus<Value>>
__device__ Value inclusive_scan(Group group, Value value, Combine combine = Combine()) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    Value earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance)
      value = combine(earlier, value);
  }
  return value;
}

template <class Group, class Value, class Combine = plus<Value>>
__device__ Value exclusive_scan(Group group, Value value, Combine combine = Combine()) {
  Value earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? Value() : earlier;
}

}
