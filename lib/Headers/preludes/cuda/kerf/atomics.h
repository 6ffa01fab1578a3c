// The atomic functions, with only the overloads that CUDA has.

#ifdef __KERF_EXECUTABLE__
template <class Type> __device__ Type __kerf_compare_exchange(Type *address, Type expected, Type desired) {
  __atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class Update> __device__ unsigned __kerf_update(unsigned *address, Update update) {
  unsigned old = __atomic_load_n(address, __ATOMIC_RELAXED);
  for (unsigned seen; (seen = __kerf_compare_exchange(address, old, update(old))) != old;)
    old = seen;
  return old;
}
#endif

#define __CUDA_ATOMIC(name, Type, builtin) \
  __device__ inline Type name(Type *address, Type value) __KERF_BODY(return builtin(address, value, __ATOMIC_RELAXED))
#define __CUDA_ATOMIC_CAS(name, Type) \
  __device__ inline Type name(Type *address, Type expected, Type desired) \
      __KERF_BODY(return __kerf_compare_exchange(address, expected, desired))
#define __CUDA_ATOMIC_ON_WORDS(name, builtin) \
  __CUDA_ATOMIC(name, int, builtin) \
  __CUDA_ATOMIC(name, unsigned, builtin) \
  __CUDA_ATOMIC(name, unsigned long long, builtin)
#define __CUDA_ATOMIC_ON_INTEGERS(name, builtin) \
  __CUDA_ATOMIC_ON_WORDS(name, builtin) __CUDA_ATOMIC(name, long long, builtin)

#define __CUDA_ATOMICS(scope) \
  __CUDA_ATOMIC_ON_WORDS(atomicAdd##scope, __atomic_fetch_add) \
  __CUDA_ATOMIC(atomicAdd##scope, float, __atomic_fetch_add) \
  __CUDA_ATOMIC(atomicAdd##scope, double, __atomic_fetch_add) \
  __CUDA_ATOMIC(atomicSub##scope, int, __atomic_fetch_sub) \
  __CUDA_ATOMIC(atomicSub##scope, unsigned, __atomic_fetch_sub) \
  __CUDA_ATOMIC_ON_WORDS(atomicExch##scope, __kerf_exchange) \
  __CUDA_ATOMIC(atomicExch##scope, float, __kerf_exchange) \
  __CUDA_ATOMIC_ON_INTEGERS(atomicMin##scope, __atomic_fetch_min) \
  __CUDA_ATOMIC_ON_INTEGERS(atomicMax##scope, __atomic_fetch_max) \
  __CUDA_ATOMIC_ON_INTEGERS(atomicAnd##scope, __atomic_fetch_and) \
  __CUDA_ATOMIC_ON_INTEGERS(atomicOr##scope, __atomic_fetch_or) \
  __CUDA_ATOMIC_ON_INTEGERS(atomicXor##scope, __atomic_fetch_xor) \
  __CUDA_ATOMIC_CAS(atomicCAS##scope, int) \
  __CUDA_ATOMIC_CAS(atomicCAS##scope, unsigned) \
  __CUDA_ATOMIC_CAS(atomicCAS##scope, unsigned long long) \
  __device__ inline unsigned atomicInc##scope(unsigned *address, unsigned limit) \
      __KERF_BODY(return __kerf_update(address, [=](unsigned old) { return old >= limit ? 0 : old + 1; })) \
  __device__ inline unsigned atomicDec##scope(unsigned *address, unsigned limit) \
      __KERF_BODY(return __kerf_update(address, [=](unsigned old) { return old - 1 >= limit ? limit : old - 1; }))
__CUDA_ATOMICS()
__CUDA_ATOMICS(_block)
__CUDA_ATOMICS(_system)
__CUDA_ATOMIC_CAS(atomicCAS, unsigned short)

#if __CUDA_ARCH__ >= 900
__device__ inline float2 atomicAdd(float2 *address, float2 value)
    __KERF_BODY(return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)})
__device__ inline float4 atomicAdd(float4 *address, float4 value)
    __KERF_BODY(return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
                        atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)})
#endif

// nvcc's own atomics, which take an order and a scope. They are not modelled.
enum __nv_memory_order { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE,
                         __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum __nv_thread_scope { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER,
                         __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };
#define __CUDA_ORDERED(name) \
  template <class Type, class... Rest> __device__ Type __nv_atomic_##name(Type *address, Rest...);
#define __CUDA_ORDERED_UPDATE(name) \
  __CUDA_ORDERED(fetch_##name) template <class... All> __device__ void __nv_atomic_##name(All...);
__CUDA_ORDERED(load_n) __CUDA_ORDERED(exchange_n)
__CUDA_ORDERED_UPDATE(add) __CUDA_ORDERED_UPDATE(sub) __CUDA_ORDERED_UPDATE(and) __CUDA_ORDERED_UPDATE(or)
__CUDA_ORDERED_UPDATE(xor) __CUDA_ORDERED_UPDATE(min) __CUDA_ORDERED_UPDATE(max)
template <class... All> __device__ void __nv_atomic_load(All...);
template <class... All> __device__ void __nv_atomic_store(All...);
template <class... All> __device__ void __nv_atomic_store_n(All...);
template <class... All> __device__ void __nv_atomic_exchange(All...);
template <class... All> __device__ bool __nv_atomic_compare_exchange(All...);
template <class... All> __device__ bool __nv_atomic_compare_exchange_n(All...);
__device__ void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM);
