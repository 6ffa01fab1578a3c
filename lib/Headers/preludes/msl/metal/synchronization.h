// Barriers, fences and atomics.

namespace metal {

enum class mem_flags {
  mem_none = 0,
  mem_device = 1,
  mem_threadgroup = 2,
  mem_texture = 4,
  mem_threadgroup_imageblock = 8,
  mem_object_data = 16,
};
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }

enum memory_order {
  memory_order_relaxed = __ATOMIC_RELAXED,
  memory_order_acquire = __ATOMIC_ACQUIRE,
  memory_order_release = __ATOMIC_RELEASE,
  memory_order_acq_rel = __ATOMIC_ACQ_REL,
  memory_order_seq_cst = __ATOMIC_SEQ_CST,
};
enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };

inline void threadgroup_barrier(mem_flags flags) __KERF_BODY(
    __kerf_barrier(false, int(flags) & int(mem_flags::mem_device | mem_flags::mem_texture),
                   int(flags) & int(mem_flags::mem_threadgroup)))
inline void simdgroup_barrier(mem_flags flags) __KERF_BODY(__kerf_meet(0, 0, true))
inline void atomic_thread_fence(mem_flags flags, memory_order order, thread_scope scope = thread_scope_device)
    __KERF_BODY(__kerf_fence())

template <class T> struct atomic {
  // An atomic_bool fills a word.
  conditional_t<__is_same(T, bool), uint, T> __value;
};
typedef atomic<bool> atomic_bool;
typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;
typedef atomic<ulong> atomic_ulong;
typedef atomic<float> atomic_float;

template <class T> decltype(atomic<T>::__value) *__word(const volatile atomic<T> *object) {
  return &((atomic<T> *)object)->__value;
}

#define __MSL_ATOMIC_UPDATE(space, name, builtin, allowed) \
  template <class T> enable_if_t<sizeof(T) <= 4 && allowed, T> \
  name(volatile space atomic<T> *object, __exactly<T> operand, memory_order order) \
      __KERF_BODY(return builtin(__word(object), operand, __ATOMIC_RELAXED))

#define __MSL_ATOMICS(space) \
  __MSL_ATOMIC_UPDATE(space, atomic_fetch_add_explicit, __atomic_fetch_add, !__is_same(T, bool)) \
  __MSL_ATOMIC_UPDATE(space, atomic_fetch_sub_explicit, __atomic_fetch_sub, !__is_same(T, bool)) \
  __MSL_ATOMIC_UPDATE(space, atomic_fetch_and_explicit, __atomic_fetch_and, __is_integral(T)) \
  __MSL_ATOMIC_UPDATE(space, atomic_fetch_or_explicit, __atomic_fetch_or, __is_integral(T)) \
  __MSL_ATOMIC_UPDATE(space, atomic_fetch_xor_explicit, __atomic_fetch_xor, __is_integral(T)) \
  __MSL_ATOMIC_UPDATE(space, atomic_fetch_min_explicit, __atomic_fetch_min, __is_integral(T)) \
  __MSL_ATOMIC_UPDATE(space, atomic_fetch_max_explicit, __atomic_fetch_max, __is_integral(T)) \
  __MSL_ATOMIC_UPDATE(space, atomic_exchange_explicit, __kerf_exchange, true) \
  template <class T> enable_if_t<sizeof(T) <= 4, T> \
  atomic_load_explicit(const volatile space atomic<T> *object, memory_order order) \
      __KERF_BODY(decltype(atomic<T>::__value) seen; __atomic_load(__word(object), &seen, __ATOMIC_RELAXED); return seen) \
  template <class T> enable_if_t<sizeof(T) <= 4> \
  atomic_store_explicit(volatile space atomic<T> *object, __exactly<T> value, memory_order order) \
      __KERF_BODY(decltype(atomic<T>::__value) stored = value; __atomic_store(__word(object), &stored, __ATOMIC_RELAXED)) \
  template <class T> enable_if_t<sizeof(T) <= 4, bool> \
  atomic_compare_exchange_weak_explicit(volatile space atomic<T> *object, thread __exactly<T> *expected, \
                                        __exactly<T> desired, memory_order success, memory_order failure) \
      __KERF_BODY(decltype(atomic<T>::__value) seen = *expected, wanted = desired; \
                  bool stored = __atomic_compare_exchange(__word(object), &seen, &wanted, true, \
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
                  *expected = seen; \
                  return stored)
__MSL_ATOMICS(device)
__MSL_ATOMICS(threadgroup)

inline void atomic_min_explicit(volatile device atomic_ulong *object, ulong operand, memory_order order)
    __KERF_BODY(__atomic_fetch_min(&object->__value, operand, __ATOMIC_RELAXED))
inline void atomic_max_explicit(volatile device atomic_ulong *object, ulong operand, memory_order order)
    __KERF_BODY(__atomic_fetch_max(&object->__value, operand, __ATOMIC_RELAXED))

// Logging has no effect that a kernel can see.
struct os_log {
  constexpr os_log(const constant char *subsystem, const constant char *category) {}
  constexpr os_log(const char *subsystem, const char *category) {}
  template <class... Values> void log(const char *format, Values... values) const __KERF_BODY()
  template <class... Values> void log_debug(const char *format, Values... values) const __KERF_BODY()
  template <class... Values> void log_info(const char *format, Values... values) const __KERF_BODY()
  template <class... Values> void log_error(const char *format, Values... values) const __KERF_BODY()
  template <class... Values> void log_fault(const char *format, Values... values) const __KERF_BODY()
};
constexpr constant os_log os_log_default("", "");

}
