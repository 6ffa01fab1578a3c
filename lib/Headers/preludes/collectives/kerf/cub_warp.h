// Reductions and scans within a warp. All keep the order of their operands.

namespace cub {

/// Some consecutive lanes that work together, and this thread's place among them.
struct lane_group {
  int first, count, rank;

  __device__ unsigned mask() const { return 0xffffffffu >> (32 - count) << first; }

  template <class T> __device__ T read(T value, int from) const {
    if constexpr (__kerf_shuffles<T>)
      return __shfl_sync(mask(), value, first + from);
    else
      return __shuffle_words(mask(), value, first + from);
  }

  /// The first lane gets the result, of the first `valid` values.
  template <class T, class Join> __device__ T reduce(T value, Join join, int valid) const {
    for (int step = 1; step < count; step *= 2) {
      T later = read(value, min(rank + step, count - 1));
      if (rank + step < min(valid, count))
        value = join(value, later);
    }
    return value;
  }

  template <class T, class Join> __device__ T scan(T value, Join join) const {
    for (int step = 1; step < count; step *= 2) {
      T earlier = read(value, max(rank - step, 0));
      if (rank >= step)
        value = join(earlier, value);
    }
    return value;
  }
};

/// A warp has several groups if `Size` divides it, and otherwise one.
template <int Size> __device__ lane_group lanes_of_size() {
  int lane = (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
  int first = 32 % Size == 0 ? lane / Size * Size : 0;
  return {first, Size, lane - first};
}

template <class T, int Size = 32, int = 0> struct WarpReduce {
  struct TempStorage { int unused; };
  __device__ WarpReduce(TempStorage &) {}

  template <class Join> __device__ T Reduce(T value, Join join, int valid = Size) {
    return lanes_of_size<Size>().reduce(value, join, valid);
  }
  __device__ T Sum(T value, int valid = Size) { return Reduce(value, cub::Sum(), valid); }
};

template <class T, int Size = 32, int = 0> struct WarpScan {
  struct TempStorage { int unused; };
  __device__ WarpScan(TempStorage &) {}

  template <class Join> __device__ void InclusiveScan(T value, T &result, Join join) {
    result = lanes_of_size<Size>().scan(value, join);
  }
  __device__ void InclusiveSum(T value, T &result) { InclusiveScan(value, result, Sum()); }
  __device__ void InclusiveSum(T value, T &result, T &total) {
    InclusiveSum(value, result);
    total = Broadcast(result, Size - 1);
  }
  __device__ void ExclusiveSum(T value, T &result, T &total) {
    lane_group lanes = lanes_of_size<Size>();
    InclusiveSum(value, value, total);
    value = lanes.read(value, max(lanes.rank - 1, 0));
    result = lanes.rank > 0 ? value : T(0);
  }
  __device__ void ExclusiveSum(T value, T &result) {
    T total;
    ExclusiveSum(value, result, total);
  }
  __device__ T Broadcast(T value, int from) { return lanes_of_size<Size>().read(value, from); }
};

} // namespace cub
