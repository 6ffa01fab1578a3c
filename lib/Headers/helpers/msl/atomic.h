// The atomics that Metal lacks. Each takes the pointer first, and an update returns the old value.

#include <metal_stdlib>
using namespace metal;

// helper: kerf_as_atomic
/// The same address, for the atomic functions.
template <typename T> device atomic<T> *kerf_as_atomic(volatile device T *place) {
  return (device atomic<T> *)place;
}
template <typename T> threadgroup atomic<T> *kerf_as_atomic(volatile threadgroup T *place) {
  return (threadgroup atomic<T> *)place;
}

// helper: kerf_value_like
/// A number, as the type that a pointer points to.
template <typename T> T kerf_value_like(const volatile device T *, int number) { return T(number); }
template <typename T> T kerf_value_like(const volatile threadgroup T *, int number) {
  return T(number);
}

// helper: kerf_component
/// The address of a component of a vector, which `&` cannot take.
template <typename V> auto kerf_component(device V *whole, int index) {
  auto component = V().x;
  return (device decltype(component) *)whole + index;
}
template <typename V> auto kerf_component(threadgroup V *whole, int index) {
  auto component = V().x;
  return (threadgroup decltype(component) *)whole + index;
}

// helper: kerf_word_of kerf_part_of
/// Metal's atomics work on aligned 32-bit words. A smaller value is one of the parts of its word.
template <typename T> uint kerf_part_of(const volatile device T *place) {
  return sizeof(T) < 4 ? uint(reinterpret_cast<ulong>(place)) % 4 / sizeof(T) : 0;
}
template <typename T> uint kerf_part_of(const volatile threadgroup T *place) {
  return sizeof(T) < 4 ? uint(place - (threadgroup T *)nullptr) % (4 / sizeof(T)) : 0;
}
template <typename T> device atomic_uint *kerf_word_of(const volatile device T *place) {
  return (device atomic_uint *)(place - kerf_part_of(place));
}
template <typename T> threadgroup atomic_uint *kerf_word_of(const volatile threadgroup T *place) {
  return (threadgroup atomic_uint *)(place - kerf_part_of(place));
}

// helper: kerf_word
template <typename T> union kerf_word {
  uint bits;
  T parts[4 / sizeof(T)];
};

// helper: kerf_atomic_load; needs: kerf_word kerf_word_of
template <typename T> T kerf_atomic_load(const volatile device T *place) {
  kerf_word<T> word = {atomic_load_explicit(kerf_word_of(place), memory_order_relaxed)};
  return word.parts[kerf_part_of(place)];
}
template <typename T> T kerf_atomic_load(const volatile threadgroup T *place) {
  kerf_word<T> word = {atomic_load_explicit(kerf_word_of(place), memory_order_relaxed)};
  return word.parts[kerf_part_of(place)];
}

// helper: kerf_atomic_compare_exchange; needs: kerf_word kerf_word_of
/// Stores `next` if `*place` has the bits of `seen`; if not, or by chance, it updates `seen` and
/// returns false. Comparing bits keeps a NaN from failing for ever.
template <typename P, typename T, typename U>
bool kerf_atomic_compare_exchange(P place, thread T &seen, U next) {
  auto word = kerf_word_of(place);
  uint part = kerf_part_of(place);
  // The rest of the word keeps its value.
  kerf_word<T> expected = {sizeof(T) < 4 ? atomic_load_explicit(word, memory_order_relaxed) : 0u};
  kerf_word<T> desired = {expected.bits};
  expected.parts[part] = seen;
  desired.parts[part] = T(next);
  bool stored = atomic_compare_exchange_weak_explicit(word, &expected.bits, desired.bits,
                                                      memory_order_relaxed, memory_order_relaxed);
  seen = expected.parts[part];
  return stored;
}

// helper: kerf_same_bits; needs: kerf_word
template <typename T> bool kerf_same_bits(T left, T right) {
  kerf_word<T> a = {0}, b = {0};
  a.parts[0] = left;
  b.parts[0] = right;
  return a.bits == b.bits;
}

// helper: kerf_atomic_replace; needs: kerf_same_bits kerf_atomic_compare_exchange
/// Ends a round of a retry loop. If `next` equals what was `seen` there is nothing to store.
template <typename P, typename T, typename U>
bool kerf_atomic_replace(P place, thread T &seen, U next) {
  return kerf_same_bits(seen, T(next)) || kerf_atomic_compare_exchange(place, seen, next);
}

// helper: kerf_atomic_cas; needs: kerf_same_bits kerf_atomic_compare_exchange
/// CUDA's atomicCAS, which does not fail by chance.
template <typename P, typename T> T kerf_atomic_cas(P place, T expected, T desired) {
  T seen = expected;
  while (!kerf_atomic_compare_exchange(place, seen, desired) && kerf_same_bits(seen, expected)) {
  }
  return seen;
}

// helper: kerf_atomic_exchange; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_exchange(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, value)) {
  }
  return seen;
}

// helper: kerf_atomic_add_cas; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_add_cas(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen + value)) {
  }
  return seen;
}

// helper: kerf_atomic_sub_cas; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_sub_cas(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen - value)) {
  }
  return seen;
}

// helper: kerf_atomic_mul; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_mul(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen * value)) {
  }
  return seen;
}

// helper: kerf_atomic_div; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_div(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen / value)) {
  }
  return seen;
}

// helper: kerf_atomic_rem; needs: kerf_atomic_load kerf_atomic_replace
/// Metal's `%` is undefined for negative operands.
template <typename P, typename U> auto kerf_atomic_rem(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen - seen / value * value)) {
  }
  return seen;
}

// helper: kerf_atomic_shl; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_shl(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen << value)) {
  }
  return seen;
}

// helper: kerf_atomic_shr; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_shr(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen >> value)) {
  }
  return seen;
}

// helper: kerf_atomic_and; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_and(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen & value)) {
  }
  return seen;
}

// helper: kerf_atomic_or; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_or(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen | value)) {
  }
  return seen;
}

// helper: kerf_atomic_xor; needs: kerf_atomic_load kerf_atomic_replace
template <typename P, typename U> auto kerf_atomic_xor(P place, U value) {
  auto seen = kerf_atomic_load(place);
  while (!kerf_atomic_replace(place, seen, seen ^ value)) {
  }
  return seen;
}

// helper: kerf_atomic_store_if_less; needs: kerf_atomic_load kerf_atomic_replace
/// `if (value < *place) *place = value`, so a NaN is neither stored nor replaced.
template <typename P, typename U> auto kerf_atomic_store_if_less(P place, U value) {
  auto seen = kerf_atomic_load(place);
  auto v = decltype(seen)(value);
  while (!kerf_atomic_replace(place, seen, v < seen ? v : seen)) {
  }
  return seen;
}

// helper: kerf_atomic_store_if_greater; needs: kerf_atomic_load kerf_atomic_replace
/// `if (value > *place) *place = value`, so a NaN is neither stored nor replaced.
template <typename P, typename U> auto kerf_atomic_store_if_greater(P place, U value) {
  auto seen = kerf_atomic_load(place);
  auto v = decltype(seen)(value);
  while (!kerf_atomic_replace(place, seen, v > seen ? v : seen)) {
  }
  return seen;
}

// helper: kerf_atomic_min; needs: kerf_atomic_load kerf_atomic_replace
/// Of a NaN and a number it keeps the number, as `fmin` does. It writes only to lower the value.
template <typename P, typename U> auto kerf_atomic_min(P place, U value) {
  auto seen = kerf_atomic_load(place);
  auto v = decltype(seen)(value);
  while (!kerf_atomic_replace(place, seen, v < seen || seen != seen ? v : seen)) {
  }
  return seen;
}

// helper: kerf_atomic_max; needs: kerf_atomic_load kerf_atomic_replace
/// Of a NaN and a number it keeps the number, as `fmax` does. It writes only to raise the value.
template <typename P, typename U> auto kerf_atomic_max(P place, U value) {
  auto seen = kerf_atomic_load(place);
  auto v = decltype(seen)(value);
  while (!kerf_atomic_replace(place, seen, v > seen || seen != seen ? v : seen)) {
  }
  return seen;
}

// helper: kerf_atomic_wrapping_inc; needs: kerf_atomic_load kerf_atomic_replace
/// CUDA's atomicInc.
template <typename P, typename U> auto kerf_atomic_wrapping_inc(P place, U value) {
  auto seen = kerf_atomic_load(place);
  auto v = decltype(seen)(value);
  while (!kerf_atomic_replace(place, seen, seen >= v ? 0 : seen + 1)) {
  }
  return seen;
}

// helper: kerf_atomic_wrapping_dec; needs: kerf_atomic_load kerf_atomic_replace
/// CUDA's atomicDec.
template <typename P, typename U> auto kerf_atomic_wrapping_dec(P place, U value) {
  auto seen = kerf_atomic_load(place);
  auto v = decltype(seen)(value);
  while (!kerf_atomic_replace(place, seen, seen == 0 || seen > v ? v : seen - 1)) {
  }
  return seen;
}

// helper: kerf_atomic_add_wide; needs: kerf_word_of
/// Adds to 64 bits as two halves. The total is right once all the threads are done, but not before.
template <typename P> void kerf_atomic_add_wide(P place, ulong value) {
  auto halves = kerf_word_of(place);
  uint low = uint(value), high = uint(value >> 32);
  uint old = atomic_fetch_add_explicit(halves, low, memory_order_relaxed);
  if (old + low < old)
    ++high;
  if (high != 0)
    atomic_fetch_add_explicit(halves + 1, high, memory_order_relaxed);
}

// helper: kerf_atomic_sub_wide; needs: kerf_atomic_add_wide
template <typename P> void kerf_atomic_sub_wide(P place, ulong value) {
  kerf_atomic_add_wide(place, 0 - value);
}

// helper: kerf_atomic_and_wide; needs: kerf_word_of
/// Updates 64 bits as two halves. The result is right once all the threads are done.
template <typename P> void kerf_atomic_and_wide(P place, ulong value) {
  atomic_fetch_and_explicit(kerf_word_of(place), uint(value), memory_order_relaxed);
  atomic_fetch_and_explicit(kerf_word_of(place) + 1, uint(value >> 32), memory_order_relaxed);
}

// helper: kerf_atomic_or_wide; needs: kerf_word_of
/// Updates 64 bits as two halves. The result is right once all the threads are done.
template <typename P> void kerf_atomic_or_wide(P place, ulong value) {
  atomic_fetch_or_explicit(kerf_word_of(place), uint(value), memory_order_relaxed);
  atomic_fetch_or_explicit(kerf_word_of(place) + 1, uint(value >> 32), memory_order_relaxed);
}

// helper: kerf_atomic_xor_wide; needs: kerf_word_of
/// Updates 64 bits as two halves. The result is right once all the threads are done.
template <typename P> void kerf_atomic_xor_wide(P place, ulong value) {
  atomic_fetch_xor_explicit(kerf_word_of(place), uint(value), memory_order_relaxed);
  atomic_fetch_xor_explicit(kerf_word_of(place) + 1, uint(value >> 32), memory_order_relaxed);
}

// helper: kerf_atomic_min_wide
/// Needs an Apple9 GPU or later, or an Apple8 Mac.
inline void kerf_atomic_min_wide(volatile device ulong *place, ulong value) {
  atomic_min_explicit((device atomic_ulong *)place, value, memory_order_relaxed);
}

// helper: kerf_atomic_max_wide
/// Needs an Apple9 GPU or later, or an Apple8 Mac.
inline void kerf_atomic_max_wide(volatile device ulong *place, ulong value) {
  atomic_max_explicit((device atomic_ulong *)place, value, memory_order_relaxed);
}

// helper: kerf_atomic_add; needs: kerf_as_atomic kerf_atomic_add_cas kerf_atomic_add_wide
/// Adds in the best way that the type and the address space allow.
template <typename P, typename U> auto kerf_atomic_add(P place, U value) {
  return kerf_atomic_add_cas(place, value);
}
template <typename U> int kerf_atomic_add(device int *place, U value) {
  return atomic_fetch_add_explicit(kerf_as_atomic(place), int(value), memory_order_relaxed);
}
template <typename U> uint kerf_atomic_add(device uint *place, U value) {
  return atomic_fetch_add_explicit(kerf_as_atomic(place), uint(value), memory_order_relaxed);
}
template <typename U> float kerf_atomic_add(device float *place, U value) {
  return atomic_fetch_add_explicit(kerf_as_atomic(place), float(value), memory_order_relaxed);
}
template <typename U> int kerf_atomic_add(threadgroup int *place, U value) {
  return atomic_fetch_add_explicit(kerf_as_atomic(place), int(value), memory_order_relaxed);
}
template <typename U> uint kerf_atomic_add(threadgroup uint *place, U value) {
  return atomic_fetch_add_explicit(kerf_as_atomic(place), uint(value), memory_order_relaxed);
}
template <typename U> void kerf_atomic_add(device long *place, U value) {
  kerf_atomic_add_wide(place, value);
}
template <typename U> void kerf_atomic_add(device ulong *place, U value) {
  kerf_atomic_add_wide(place, value);
}
template <typename U> void kerf_atomic_add(threadgroup long *place, U value) {
  kerf_atomic_add_wide(place, value);
}
template <typename U> void kerf_atomic_add(threadgroup ulong *place, U value) {
  kerf_atomic_add_wide(place, value);
}

// helper: kerf_atomic_sub; needs: kerf_atomic_add
template <typename T, typename U> auto kerf_atomic_sub(volatile device T *place, U value) {
  return kerf_atomic_add((device T *)place, T(0) - T(value));
}
template <typename T, typename U> auto kerf_atomic_sub(volatile threadgroup T *place, U value) {
  return kerf_atomic_add((threadgroup T *)place, T(0) - T(value));
}

// end of helpers
