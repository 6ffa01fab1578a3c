// Shuffles, votes, matches and reductions.

__device__ inline unsigned __activemask() __KERF_BODY(return __kerf_meet(0, 0, false))
__device__ inline void __syncwarp(unsigned mask = 0xffffffff) __KERF_BODY(__kerf_meet(mask, 0, true))
__device__ inline unsigned __ballot_sync(unsigned mask, int vote)
    __KERF_BODY(return __kerf_lanes_holding(mask, vote != 0, true))
__device__ inline int __any_sync(unsigned mask, int vote) __KERF_BODY(return __ballot_sync(mask, vote) != 0)
__device__ inline int __all_sync(unsigned mask, int vote) __KERF_BODY(return __ballot_sync(mask, !vote) == 0)
__device__ inline int __uni_sync(unsigned mask, int vote) { return __all_sync(mask, vote) || !__any_sync(mask, vote); }

// `source` follows from the caller's `lane` and from the `first` lane of its segment.
#define __CUDA_SHUFFLE(Type, name, Operand, source) \
  __device__ inline Type name(unsigned mask, Type value, Operand operand, int width = 32) \
      __KERF_BODY(unsigned lane = __kerf_lane(), first = lane & -width, by = operand & 31; \
                  return __kerf_shuffle(mask, value, source))
#define __CUDA_SHUFFLES(Type) \
  __CUDA_SHUFFLE(Type, __shfl_sync, int, first + (by & (width - 1))) \
  __CUDA_SHUFFLE(Type, __shfl_up_sync, unsigned, lane >= first + by ? lane - by : lane) \
  __CUDA_SHUFFLE(Type, __shfl_down_sync, unsigned, lane + by < first + width ? lane + by : lane) \
  __CUDA_SHUFFLE(Type, __shfl_xor_sync, int, (lane ^ by) < first + width ? lane ^ by : lane)

#define __CUDA_WARP_FUNCTIONS(Type, Bits) \
  __CUDA_SHUFFLES(Type) \
  __device__ inline unsigned __match_any_sync(unsigned mask, Type value) \
      __KERF_BODY(Bits bits = __builtin_bit_cast(Bits, value); return __kerf_lanes_holding(mask, bits, bits)) \
  __device__ inline unsigned __match_all_sync(unsigned mask, Type value, int *same) { \
    *same = __match_any_sync(mask, value) == __ballot_sync(mask, 1); \
    return *same ? mask : 0; \
  }
__CUDA_WARP_FUNCTIONS(int, int)
__CUDA_WARP_FUNCTIONS(unsigned, int)
__CUDA_WARP_FUNCTIONS(long, long)
__CUDA_WARP_FUNCTIONS(unsigned long, long)
__CUDA_WARP_FUNCTIONS(long long, long long)
__CUDA_WARP_FUNCTIONS(unsigned long long, long long)
__CUDA_WARP_FUNCTIONS(float, int)
__CUDA_WARP_FUNCTIONS(double, long long)

// These need sm_80. They are declared for any target, since kerf is seldom told the real one.
#define __CUDA_REDUCE(name, Type, combined) \
  __device__ inline Type __reduce_##name##_sync(unsigned mask, Type value) \
      __KERF_BODY(return __kerf_fold<Type>(__kerf_share(mask, value), [](Type a, Type b) { return combined; }))
__CUDA_REDUCE(add, int, a + b)
__CUDA_REDUCE(min, int, min(a, b))
__CUDA_REDUCE(max, int, max(a, b))
__CUDA_REDUCE(add, unsigned, a + b)
__CUDA_REDUCE(min, unsigned, min(a, b))
__CUDA_REDUCE(max, unsigned, max(a, b))
__CUDA_REDUCE(and, unsigned, a & b)
__CUDA_REDUCE(or, unsigned, a | b)
__CUDA_REDUCE(xor, unsigned, a ^ b)
