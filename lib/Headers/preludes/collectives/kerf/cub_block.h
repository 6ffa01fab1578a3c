// Reductions, scans, loads and stores within a block. The choice of an algorithm matters only where
// it changes the result.

namespace cub {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm { BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE,
                          BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED };
enum BlockStoreAlgorithm { BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE,
                           BLOCK_STORE_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED };

template <int X, int Y, int Z> __device__ int rank_in_block() {
  if constexpr (Y * Z == 1)
    return threadIdx.x;
  else
    return threadIdx.x + X * (threadIdx.y + Y * threadIdx.z);
}

/// The last warp of a block may be short.
__device__ inline lane_group warp_of(int rank, int threads) {
  return {0, min(32, threads - rank / 32 * 32), rank % 32};
}

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0>
struct BlockReduce {
  static constexpr int threads = X * Y * Z;
  struct TempStorage { T of_warp[(threads + 31) / 32]; };
  TempStorage &storage;

  __device__ BlockReduce(TempStorage &storage) : storage(storage) {}

  /// The first thread gets the result.
  template <class Join> __device__ T Reduce(T value, Join join, int valid = threads) {
    int rank = rank_in_block<X, Y, Z>();
    value = warp_of(rank, threads).reduce(value, join, valid - rank / 32 * 32);
    if (rank % 32 == 0)
      storage.of_warp[rank / 32] = value;
    __syncthreads();
    if (rank == 0)
      for (int warp = 1; warp * 32 < min(valid, int(threads)); ++warp)
        value = join(value, T(storage.of_warp[warp]));
    return value;
  }
  template <int N, class Join> __device__ T Reduce(T (&items)[N], Join join) {
    T value = items[0];
    for (int i = 1; i < N; ++i)
      value = join(value, items[i]);
    return Reduce(value, join);
  }
  __device__ T Sum(T value, int valid = threads) { return Reduce(value, cub::Sum(), valid); }
  template <int N> __device__ T Sum(T (&items)[N]) { return Reduce(items, cub::Sum()); }
};

template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
struct BlockScan {
  static constexpr int threads = X * Y * Z, warps = (threads + 31) / 32;
  struct TempStorage { T of_warp[warps]; };
  TempStorage &storage;

  __device__ BlockScan(TempStorage &storage) : storage(storage) {}

  /// Joins the values of the threads before this one. The first thread gets none of use.
  template <class Join> __device__ T before(T value, Join join, T &total) {
    int rank = rank_in_block<X, Y, Z>();
    lane_group lanes = warp_of(rank, threads);
    value = lanes.scan(value, join);
    if (lanes.rank == lanes.count - 1)
      storage.of_warp[rank / 32] = value;
    value = lanes.read(value, max(lanes.rank - 1, 0));
    __syncthreads();
    total = storage.of_warp[0];
    for (int warp = 1; warp < warps; ++warp) {
      if (warp == rank / 32)
        value = lanes.rank > 0 ? join(total, value) : total;
      total = join(total, T(storage.of_warp[warp]));
    }
    return value;
  }

  template <int N, class Join> __device__ void InclusiveScan(T (&items)[N], T (&results)[N], Join join, T &total) {
    results[0] = items[0];
    for (int i = 1; i < N; ++i)
      results[i] = join(results[i - 1], items[i]);
    T earlier = before(results[N - 1], join, total);
    if (rank_in_block<X, Y, Z>() > 0)
      for (int i = 0; i < N; ++i)
        results[i] = join(earlier, results[i]);
  }
  template <int N, class Join>
  __device__ void ExclusiveScan(T (&items)[N], T (&results)[N], T first, Join join, T &total) {
    T own = items[0];
    for (int i = 1; i < N; ++i)
      own = join(own, items[i]);
    T earlier = before(own, join, total);
    earlier = rank_in_block<X, Y, Z>() > 0 ? join(first, earlier) : first;
    for (int i = 0; i < N; ++i) {
      T next = join(earlier, items[i]);
      results[i] = earlier;
      earlier = next;
    }
  }
  template <class Join> __device__ void InclusiveScan(T value, T &result, Join join, T &total) {
    T items[1] = {value};
    InclusiveScan(items, items, join, total);
    result = items[0];
  }
  template <class Join> __device__ void ExclusiveScan(T value, T &result, T first, Join join, T &total) {
    T items[1] = {value};
    ExclusiveScan(items, items, first, join, total);
    result = items[0];
  }

  // `In` and `Out` are both values or both arrays.
  template <class In, class Out, class Join> __device__ void InclusiveScan(In &&in, Out &out, Join join) {
    T total;
    InclusiveScan(in, out, join, total);
  }
  template <class In, class Out, class Join> __device__ void ExclusiveScan(In &&in, Out &out, T first, Join join) {
    T total;
    ExclusiveScan(in, out, first, join, total);
  }
  template <class In, class Out, class... Total> __device__ void InclusiveSum(In &&in, Out &out, Total &...total) {
    InclusiveScan(in, out, Sum(), total...);
  }
  template <class In, class Out, class... Total> __device__ void ExclusiveSum(In &&in, Out &out, Total &...total) {
    ExclusiveScan(in, out, T(0), Sum(), total...);
  }
};

/// Which element of a block's tile is item `i` of this thread.
template <int X, int Y, int Z, int N, bool Striped> __device__ int tile_index(int i) {
  return Striped ? i * (X * Y * Z) + rank_in_block<X, Y, Z>() : rank_in_block<X, Y, Z>() * N + i;
}

template <class T, int X, int N, BlockLoadAlgorithm Way = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockLoad {
  struct TempStorage { int unused; };
  __device__ BlockLoad() {}
  __device__ BlockLoad(TempStorage &) {}

  template <class Tile> __device__ void Load(Tile tile, T (&items)[N], int valid = X * Y * Z * N) {
    for (int i = 0; i < N; ++i)
      if (int at = tile_index<X, Y, Z, N, Way == BLOCK_LOAD_STRIPED>(i); at < valid)
        items[i] = tile[at];
  }
  template <class Tile, class Fill> __device__ void Load(Tile tile, T (&items)[N], int valid, Fill fill) {
    for (int i = 0; i < N; ++i)
      items[i] = fill;
    Load(tile, items, valid);
  }
};

template <class T, int X, int N, BlockStoreAlgorithm Way = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockStore {
  struct TempStorage { int unused; };
  __device__ BlockStore() {}
  __device__ BlockStore(TempStorage &) {}

  template <class Tile> __device__ void Store(Tile tile, T (&items)[N], int valid = X * Y * Z * N) {
    for (int i = 0; i < N; ++i)
      if (int at = tile_index<X, Y, Z, N, Way == BLOCK_STORE_STRIPED>(i); at < valid)
        tile[at] = items[i];
  }
};

} // namespace cub
