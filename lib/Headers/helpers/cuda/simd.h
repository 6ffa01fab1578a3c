// MSL's SIMD-group functions in CUDA. `lanes` is the mask of the lanes that call together. It may
// name lanes that do not exist or have left the kernel.

#include "threads.h"
#include "vectors.h"

namespace kerf {

// helper: kerf::branch
/// Returns `condition`, and leaves in `lanes` those for which it is the same.
__device__ inline bool branch(unsigned &lanes, bool condition) {
  unsigned taking = __ballot_sync(lanes, condition);
  lanes = condition ? taking : lanes & ~taking;
  return condition;
}

// helper: kerf::simd_ballot kerf::simd_active kerf::simd_all kerf::simd_any
__device__ inline unsigned long long simd_ballot(bool vote, unsigned lanes = ~0u) {
  return __ballot_sync(lanes, vote);
}
__device__ inline unsigned long long simd_active(unsigned lanes = ~0u) {
  return simd_ballot(true, lanes);
}
__device__ inline bool simd_all(bool vote, unsigned lanes = ~0u) { return __all_sync(lanes, vote); }
__device__ inline bool simd_any(bool vote, unsigned lanes = ~0u) { return __any_sync(lanes, vote); }

// helper: kerf::simd_shuffle kerf::simd_broadcast_first kerf::simd_is_first; needs:
// kerf_index_in_block
__device__ inline unsigned simd_lane() { return kerf_index_in_block() % 32; }
template <typename T> __device__ T simd_shuffle(T value, unsigned from, unsigned lanes = ~0u) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  for (unsigned &word : words)
    word = __shfl_sync(lanes, word, from);
  memcpy(&value, words, sizeof value);
  return value;
}
template <typename T> __device__ T simd_broadcast_first(T value, unsigned lanes = ~0u) {
  return simd_shuffle(value, __ffs(__ballot_sync(lanes, true)) - 1, lanes);
}
__device__ inline bool simd_is_first(unsigned lanes = ~0u) {
  return __ffs(__ballot_sync(lanes, true)) == simd_lane() + 1;
}

// helper: kerf::simd_shuffle_up kerf::simd_shuffle_down kerf::simd_shuffle_xor
// kerf::simd_shuffle_rotate_up kerf::simd_shuffle_rotate_down; needs: kerf::simd_shuffle
template <typename T> __device__ T simd_shuffle_up(T value, unsigned by, unsigned lanes = ~0u) {
  return simd_shuffle(value, simd_lane() - (simd_lane() >= by ? by : 0), lanes);
}
template <typename T> __device__ T simd_shuffle_down(T value, unsigned by, unsigned lanes = ~0u) {
  return simd_shuffle(value, simd_lane() + (simd_lane() + by < 32 ? by : 0), lanes);
}
template <typename T> __device__ T simd_shuffle_xor(T value, unsigned bits, unsigned lanes = ~0u) {
  return simd_shuffle(value, simd_lane() ^ bits, lanes);
}
template <typename T>
__device__ T simd_shuffle_rotate_up(T value, unsigned by, unsigned lanes = ~0u) {
  return simd_shuffle(value, (simd_lane() - by) % 32, lanes);
}
template <typename T>
__device__ T simd_shuffle_rotate_down(T value, unsigned by, unsigned lanes = ~0u) {
  return simd_shuffle(value, (simd_lane() + by) % 32, lanes);
}

// helper: kerf::simd_reduce; needs: kerf::simd_shuffle
template <typename T, typename Combine>
__device__ T simd_reduce(T value, unsigned lanes, Combine combine) {
  unsigned active = __ballot_sync(lanes, true);
  if (active == ~0u) {
    for (unsigned bit = 16; bit; bit /= 2)
      value = combine(value, simd_shuffle(value, simd_lane() ^ bit));
    return value;
  }
  T result = simd_shuffle(value, __ffs(active) - 1, active);
  for (unsigned rest = active & (active - 1); rest; rest &= rest - 1)
    result = combine(result, simd_shuffle(value, __ffs(rest) - 1, active));
  return result;
}
#define KERF_REDUCTION(NAME, COMBINED)                                                             \
  template <typename T> __device__ T NAME(T value, unsigned lanes = ~0u) {                         \
    return simd_reduce(value, lanes, [](T a, T b) { return T(COMBINED); });                        \
  }

// helper: kerf::simd_sum kerf::simd_product; needs: kerf::simd_reduce
KERF_REDUCTION(simd_sum, a + b)
KERF_REDUCTION(simd_product, a *b)

// helper: kerf::simd_and kerf::simd_or kerf::simd_xor; needs: kerf::simd_reduce
KERF_REDUCTION(simd_and, a &b)
KERF_REDUCTION(simd_or, a | b)
KERF_REDUCTION(simd_xor, a ^ b)

// helper: kerf::simd_min kerf::simd_max; needs: kerf::simd_reduce
/// The lesser or the greater, for each component. A NaN loses to any number.
template <bool Least, typename T> __device__ T extreme(T a, T b) {
  return (Least ? b < a : a < b) || !(a == a) ? b : a;
}
template <bool Least, template <typename, int, bool> class V, typename T, int N, bool P>
__device__ V<T, N, P> extreme(V<T, N, P> a, V<T, N, P> b) {
  for (int i = 0; i < N; ++i)
    a[i] = extreme<Least>(a[i], b[i]);
  return a;
}
KERF_REDUCTION(simd_min, extreme<true>(a, b))
KERF_REDUCTION(simd_max, extreme<false>(a, b))

// helper: kerf::simd_prefix_inclusive_sum kerf::simd_prefix_exclusive_sum
// kerf::simd_prefix_inclusive_product kerf::simd_prefix_exclusive_product; needs:
// kerf::simd_shuffle
/// Combines the values of the active lanes below this one.
template <typename T, typename Combine>
__device__ T simd_scan(T value, T neutral, unsigned lanes, Combine combine) {
  unsigned active = __ballot_sync(lanes, true), lane = simd_lane();
  if ((active & (active + 1)) == 0) {
    for (unsigned by = 1; by < 32; by *= 2) {
      T below = simd_shuffle(value, lane >= by ? lane - by : lane, active);
      value = lane >= by ? combine(below, value) : value;
    }
    value = simd_shuffle(value, lane ? lane - 1 : 0, active);
    return lane ? value : neutral;
  }
  for (unsigned rest = active; rest; rest &= rest - 1) {
    unsigned from = __ffs(rest) - 1;
    T other = simd_shuffle(value, from, active);
    neutral = from < lane ? combine(neutral, other) : neutral;
  }
  return neutral;
}
template <typename T> __device__ T simd_prefix_exclusive_sum(T value, unsigned lanes = ~0u) {
  return simd_scan(value, T(0), lanes, [](T a, T b) { return T(a + b); });
}
template <typename T> __device__ T simd_prefix_exclusive_product(T value, unsigned lanes = ~0u) {
  return simd_scan(value, T(1), lanes, [](T a, T b) { return T(a * b); });
}
template <typename T> __device__ T simd_prefix_inclusive_sum(T value, unsigned lanes = ~0u) {
  return T(simd_prefix_exclusive_sum(value, lanes) + value);
}
template <typename T> __device__ T simd_prefix_inclusive_product(T value, unsigned lanes = ~0u) {
  return T(simd_prefix_exclusive_product(value, lanes) * value);
}

// end of helpers

} // namespace kerf
