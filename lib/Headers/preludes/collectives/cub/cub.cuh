// CUB's reductions, scans, loads and stores within a warp or a block, in a form that kerf can
// translate and run. A file that needs more of CUB outside host functions gets the toolkit's.

#pragma once

#include <kerf/host_headers.h>
#include <kerf_shuffle.h>

#define CUB_VERSION 200800

namespace cuda {
template <class = void> struct maximum {
  template <class T> __host__ __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class = void> struct minimum {
  template <class T> __host__ __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
namespace std {
template <class = void> struct plus {
  template <class T> __host__ __device__ T operator()(T a, T b) const { return a + b; }
};
} // namespace std
} // namespace cuda

namespace cub {

using Sum = cuda::std::plus<>;
using Max = cuda::maximum<>;
using Min = cuda::minimum<>;

template <class Name, class Item> struct KeyValuePair {
  using Key = Name;
  using Value = Item;
  Key key;
  Value value;

  KeyValuePair() = default;
  __host__ __device__ KeyValuePair(Key key, Value value) : key(key), value(value) {}
};
/// Of equal values, these keep the one with the lower key.
struct ArgMax {
  template <class Pair> __host__ __device__ Pair operator()(Pair a, Pair b) const {
    return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};
struct ArgMin {
  template <class Pair> __host__ __device__ Pair operator()(Pair a, Pair b) const {
    return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

} // namespace cub

#include <kerf/cub_warp.h>
#include <kerf/cub_block.h>
