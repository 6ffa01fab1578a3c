// SIMD-group and quad-group functions.

namespace metal {

// Neither bool, bfloat nor 64-bit integers cross lanes.
template <class T, class Scalar = make_scalar_t<T>>
constexpr bool __crosses_lanes = __is_arithmetic(Scalar) && sizeof(Scalar) <= 4 &&
                                 !__is_same(Scalar, bool) && !__is_same(Scalar, bfloat);
template <class T> using __lane_value = enable_if_t<__crosses_lanes<T>, T>;

// The body of what CUDA lacks. Within MSL such a function is only declared, and left to Metal.
#ifdef __KERF_EMULATED__
#define __MSL_EMULATED(...) { __VA_ARGS__; }
#else
#define __MSL_EMULATED(...) ;
#endif
inline uint __msl_lane() __KERF_BODY(return __kerf_lane())

#ifdef __KERF_EXECUTABLE__
// The lanes of the caller's group of `size`.
inline uint __group_mask(uint size) { return UINT_MAX >> (32 - size) << (__kerf_lane() & -size); }
inline uint __ballot(bool vote, uint size) {
  return (__kerf_lanes_holding(0, vote, true) & __group_mask(size)) >> (__kerf_lane() & -size);
}

template <class T, class Function> T __per_component(T value, Function function) {
  if constexpr (__width<T> == 1) {
    return function(value);
  } else {
    for (int i = 0; i < __width<T>; ++i)
      value[i] = function(value[i]);
    return value;
  }
}

// `source` counts within the group. Outside it, the caller keeps its own value.
template <class T> T __shuffle(T value, uint source, uint size) {
  uint lane = source < size ? (__kerf_lane() & -size) + source : __kerf_lane();
  return __per_component(value, [=](auto x) { return __kerf_shuffle(0, x, lane); });
}

// Combines the active lanes among `lanes`.
template <class T, class Combine> T __fold(T value, uint lanes, int identity, Combine combine) {
  return __per_component(value, [=](auto x) {
    uint active = __kerf_share(0, x) & lanes;
    return active ? __kerf_fold<decltype(x)>(active, combine) : decltype(x)(identity);
  });
}
#endif

#define __MSL_FOLD(name, lanes, identity, combined) \
  template <class T> __lane_value<T> name(T value) \
      __KERF_BODY(return __fold(value, lanes, identity, [](auto a, auto b) { return combined; }))
#define __MSL_SHUFFLE(name, size, source) \
  template <class T> __lane_value<T> name(T value, ushort lane) \
      __KERF_BODY(uint self = __kerf_lane() % size; return __shuffle(value, source, size))

#define __MSL_GROUP_FUNCTIONS(group, size, Bits) \
  struct group##_vote { \
    typedef Bits vote_t; \
    vote_t __bits; \
    constexpr explicit group##_vote(vote_t bits = 0) : __bits(bits) {} \
    constexpr explicit operator vote_t() const { return __bits; } \
    constexpr bool all() const { return (~__bits & UINT_MAX >> (32 - size)) == 0; } \
    constexpr bool any() const { return (__bits & UINT_MAX >> (32 - size)) != 0; } \
  }; \
  inline group##_vote group##_ballot(bool vote) __KERF_BODY(return group##_vote(__ballot(vote, size))) \
  inline group##_vote group##_active_threads_mask() { return group##_ballot(true); } \
  inline bool group##_all(bool vote) __KERF_BODY(return __ballot(!vote, size) == 0) \
  inline bool group##_any(bool vote) __KERF_BODY(return __ballot(vote, size) != 0) \
  inline bool group##_is_first() __KERF_BODY(return ctz(__ballot(true, size)) == __kerf_lane() % size) \
  inline bool group##_is_helper_thread() { return false; } \
  __MSL_FOLD(group##_sum, __group_mask(size), 0, a + b) \
  __MSL_FOLD(group##_product, __group_mask(size), 1, a * b) \
  __MSL_FOLD(group##_min, __group_mask(size), 0, decltype(a)(min(a, b))) \
  __MSL_FOLD(group##_max, __group_mask(size), 0, decltype(a)(max(a, b))) \
  __MSL_FOLD(group##_and, __group_mask(size), 0, a & b) \
  __MSL_FOLD(group##_or, __group_mask(size), 0, a | b) \
  __MSL_FOLD(group##_xor, __group_mask(size), 0, a ^ b) \
  __MSL_FOLD(group##_broadcast_first, __group_mask(size), 0, a) \
  __MSL_FOLD(group##_prefix_exclusive_sum, __group_mask(size) & ((1u << __kerf_lane()) - 1), 0, a + b) \
  __MSL_FOLD(group##_prefix_inclusive_sum, __group_mask(size) & ((2u << __kerf_lane()) - 1), 0, a + b) \
  __MSL_FOLD(group##_prefix_exclusive_product, __group_mask(size) & ((1u << __kerf_lane()) - 1), 1, a * b) \
  __MSL_FOLD(group##_prefix_inclusive_product, __group_mask(size) & ((2u << __kerf_lane()) - 1), 1, a * b) \
  __MSL_SHUFFLE(group##_broadcast, size, lane) \
  __MSL_SHUFFLE(group##_shuffle, size, lane) \
  __MSL_SHUFFLE(group##_shuffle_up, size, self - lane) \
  __MSL_SHUFFLE(group##_shuffle_down, size, self + lane) \
  __MSL_SHUFFLE(group##_shuffle_xor, size, self ^ lane) \
  __MSL_SHUFFLE(group##_shuffle_rotate_up, size, (self - lane) % size) \
  __MSL_SHUFFLE(group##_shuffle_rotate_down, size, (self + lane) % size) \
  template <class T> __lane_value<T> group##_shuffle_and_fill_up(T value, __exactly<T> fill, ushort delta, ushort modulo = size) \
      __MSL_EMULATED(uint self = __msl_lane() % modulo, source = __msl_lane() % size - self + (self - delta) % modulo; \
                     T kept = group##_shuffle(value, source), filled = group##_shuffle(fill, source); \
                     return self >= delta ? kept : filled) \
  template <class T> __lane_value<T> group##_shuffle_and_fill_down(T value, __exactly<T> fill, ushort delta, ushort modulo = size) \
      __MSL_EMULATED(uint self = __msl_lane() % modulo, source = __msl_lane() % size - self + (self + delta) % modulo; \
                     T kept = group##_shuffle(value, source), filled = group##_shuffle(fill, source); \
                     return self + delta < modulo ? kept : filled)
__MSL_GROUP_FUNCTIONS(simd, 32, ulong)
__MSL_GROUP_FUNCTIONS(quad, 4, ushort)

}
