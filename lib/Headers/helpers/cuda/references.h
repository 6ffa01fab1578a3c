// Helpers for C++ that a translation spells differently.

// helper: kerf_lvalue
/// Lets a function change a temporary, as a method may.
template <typename T> __device__ T &kerf_lvalue(T &&temporary) { return temporary; }

// helper: kerf_load_volatile kerf_store_volatile
/// CUDA's vectors and structs are classes, which cannot be copied while they are volatile.
template <typename T> __device__ void kerf_copy_volatile(volatile T &to, const volatile T &from) {
  if constexpr (alignof(T) >= 4)
    for (unsigned i = 0; i < sizeof(T) / 4; ++i)
      ((volatile unsigned *)&to)[i] = ((const volatile unsigned *)&from)[i];
  else
    for (unsigned i = 0; i < sizeof(T); ++i)
      ((volatile char *)&to)[i] = ((const volatile char *)&from)[i];
}
template <typename T> __device__ T kerf_load_volatile(const volatile T &place) {
  T value;
  kerf_copy_volatile<T>(value, place);
  return value;
}
template <typename T> __device__ T kerf_store_volatile(volatile T &place, T value) {
  kerf_copy_volatile<T>(place, value);
  return value;
}

// helper: kerf_set_array
template <typename T> __device__ void kerf_set_element(T &to, const T &from) { to = from; }
template <typename T, int N> __device__ void kerf_set_element(T (&to)[N], const T (&from)[N]) {
  for (int i = 0; i < N; ++i)
    kerf_set_element(to[i], from[i]);
}
/// `Array` is deduced from `to` alone, so that `from` can be a list in braces.
template <typename Array> __device__ void kerf_set_array(Array &to, const Array &from) {
  kerf_set_element(to, from);
}

// end of helpers
