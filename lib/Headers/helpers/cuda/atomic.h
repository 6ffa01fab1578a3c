// The atomics that CUDA lacks. Each takes the pointer first, and an update returns the old value.

#include <cuda_runtime.h>
#include <string.h>

// helper: kerf_bits kerf_pun
/// The unsigned integer that is as wide as T.
template <int Size> struct kerf_unsigned {
  using type = unsigned char;
};
template <> struct kerf_unsigned<2> {
  using type = unsigned short;
};
template <> struct kerf_unsigned<4> {
  using type = unsigned;
};
template <> struct kerf_unsigned<8> {
  using type = unsigned long long;
};
template <typename T> using kerf_bits = typename kerf_unsigned<sizeof(T)>::type;

/// The same bits as another type.
template <typename To, typename From> __device__ To kerf_pun(From from) {
  To to;
  memcpy((void *)&to, &from, sizeof(To));
  return to;
}

// helper: kerf_is_word
/// Whether T is an integer of 32 or 64 bits, for which the hardware has atomics.
template <typename T, typename = T> constexpr bool kerf_is_word = false;
template <typename T> constexpr bool kerf_is_word<T, decltype(~T())> = true;

// helper: kerf_value_like
/// A number, as the type that a pointer points to.
template <typename T> __device__ T kerf_value_like(const volatile T *, int number) {
  return T(number);
}

// helper: kerf_atomic_load; needs: kerf_bits
/// Reads a value in one piece, and not from a stale copy.
template <typename T> __device__ T kerf_atomic_load(const volatile T *place) {
  return kerf_pun<T>(*(const volatile kerf_bits<T> *)place);
}

// helper: kerf_atomic_compare_exchange; needs: kerf_bits
/// Stores `next` if `*place` has the bits of `seen`; if not, or by chance, it updates `seen` and
/// returns false. Comparing bits keeps a NaN from failing for ever.
template <typename P, typename T, typename U>
__device__ bool kerf_atomic_compare_exchange(P *place, T &seen, U next) {
  using Bits = kerf_bits<T>;
  Bits expected = kerf_pun<Bits>(seen), desired = kerf_pun<Bits>(T(next));
  if constexpr (sizeof(T) > 1) {
    Bits found = atomicCAS((Bits *)place, expected, desired);
    seen = kerf_pun<T>(found);
    return found == expected;
  } else {
    // A byte is swapped with the aligned word around it, whose other bytes keep their values.
    unsigned offset = size_t(place) % 4, shift = 8 * offset;
    unsigned *word = (unsigned *)(place - offset);
    unsigned others = *(volatile unsigned *)word & ~(0xffu << shift);
    unsigned before = others | unsigned(expected) << shift;
    unsigned found = atomicCAS(word, before, others | unsigned(desired) << shift);
    seen = kerf_pun<T>(Bits(found >> shift));
    return found == before;
  }
}

// helper: kerf_atomic_replace; needs: kerf_atomic_compare_exchange
/// Ends a round of a retry loop. If `next` equals what was `seen` there is nothing to store.
template <typename P, typename T, typename U>
__device__ bool kerf_atomic_replace(P *place, T &seen, U next) {
  return kerf_pun<kerf_bits<T>>(seen) == kerf_pun<kerf_bits<T>>(T(next)) ||
         kerf_atomic_compare_exchange(place, seen, next);
}

// helper: kerf_atomic_update; needs: kerf_atomic_load kerf_atomic_replace
/// Replaces `*place` by `change(*place)` in one step, and returns the old value.
template <typename T, typename F> __device__ T kerf_atomic_update(volatile T *place, F change) {
  T seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, change(seen))) {
  }
  return seen;
}

// helper: kerf_atomic_exchange; needs: kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_exchange(volatile T *place, U value) {
  return kerf_atomic_update(place, [=](T) { return T(value); });
}

// helper: kerf_atomic_add_cas; needs: kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_add_cas(volatile T *place, U value) {
  return kerf_atomic_update(place, [=](T x) { return x += value; });
}

// helper: kerf_atomic_sub_cas; needs: kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_sub_cas(volatile T *place, U value) {
  return kerf_atomic_update(place, [=](T x) { return x -= value; });
}

// helper: kerf_atomic_add; needs: kerf_is_word kerf_atomic_add_cas
template <typename T, typename = T> constexpr bool kerf_has_add = false;
template <typename T> constexpr bool kerf_has_add<T, decltype(atomicAdd((T *)0, T()))> = true;

/// Adds by the hardware's atomic if there is one for T.
template <typename T, typename U> __device__ T kerf_atomic_add(volatile T *place, U value) {
  if constexpr (kerf_is_word<T>)
    return T(atomicAdd((kerf_bits<T> *)place, kerf_bits<T>(value)));
  else if constexpr (kerf_has_add<T>)
    return atomicAdd((T *)place, T(value));
  else
    return kerf_atomic_add_cas(place, value);
}

// helper: kerf_atomic_sub; needs: kerf_atomic_add
template <typename T, typename U> __device__ T kerf_atomic_sub(volatile T *place, U value) {
  return kerf_atomic_add(place, T(0) - T(value));
}

// helper: kerf_atomic_mul; needs: kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_mul(volatile T *place, U value) {
  return kerf_atomic_update(place, [=](T x) { return x *= value; });
}

// helper: kerf_atomic_div; needs: kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_div(volatile T *place, U value) {
  return kerf_atomic_update(place, [=](T x) { return x /= value; });
}

// helper: kerf_atomic_rem; needs: kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_rem(volatile T *place, U value) {
  return kerf_atomic_update(place, [=](T x) { return x %= value; });
}

// helper: kerf_atomic_shl; needs: kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_shl(volatile T *place, U value) {
  return kerf_atomic_update(place, [=](T x) { return x <<= value; });
}

// helper: kerf_atomic_shr; needs: kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_shr(volatile T *place, U value) {
  return kerf_atomic_update(place, [=](T x) { return x >>= value; });
}

// helper: kerf_atomic_and; needs: kerf_is_word kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_and(volatile T *place, U value) {
  if constexpr (kerf_is_word<T>)
    return T(atomicAnd((kerf_bits<T> *)place, kerf_bits<T>(value)));
  else
    return kerf_atomic_update(place, [=](T x) { return x &= value; });
}

// helper: kerf_atomic_or; needs: kerf_is_word kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_or(volatile T *place, U value) {
  if constexpr (kerf_is_word<T>)
    return T(atomicOr((kerf_bits<T> *)place, kerf_bits<T>(value)));
  else
    return kerf_atomic_update(place, [=](T x) { return x |= value; });
}

// helper: kerf_atomic_xor; needs: kerf_is_word kerf_atomic_update
template <typename T, typename U> __device__ T kerf_atomic_xor(volatile T *place, U value) {
  if constexpr (kerf_is_word<T>)
    return T(atomicXor((kerf_bits<T> *)place, kerf_bits<T>(value)));
  else
    return kerf_atomic_update(place, [=](T x) { return x ^= value; });
}

// helper: kerf_atomic_store_if_less; needs: kerf_atomic_update
/// `if (value < *place) *place = value`, so a NaN is neither stored nor replaced.
template <typename T, typename U>
__device__ T kerf_atomic_store_if_less(volatile T *place, U value) {
  return kerf_atomic_update(place, [v = T(value)](T x) { return v < x ? v : x; });
}

// helper: kerf_atomic_store_if_greater; needs: kerf_atomic_update
/// `if (value > *place) *place = value`, so a NaN is neither stored nor replaced.
template <typename T, typename U>
__device__ T kerf_atomic_store_if_greater(volatile T *place, U value) {
  return kerf_atomic_update(place, [v = T(value)](T x) { return v > x ? v : x; });
}

// helper: kerf_atomic_min; needs: kerf_atomic_update
/// Of a NaN and a number it keeps the number, as `fmin` does. It writes only to lower the value.
template <typename T, typename U> __device__ T kerf_atomic_min(volatile T *place, U value) {
  return kerf_atomic_update(place, [v = T(value)](T x) {
    if constexpr (sizeof(T) >= 4)
      return min(x, v);
    else
      return v < x || x != x ? v : x;
  });
}

// helper: kerf_atomic_max; needs: kerf_atomic_update
/// Of a NaN and a number it keeps the number, as `fmax` does. It writes only to raise the value.
template <typename T, typename U> __device__ T kerf_atomic_max(volatile T *place, U value) {
  return kerf_atomic_update(place, [v = T(value)](T x) {
    if constexpr (sizeof(T) >= 4)
      return max(x, v);
    else
      return v > x || x != x ? v : x;
  });
}

// end of helpers
