// The instructions of inline PTX that can be translated and run. `add.cc.u32 d, a, b` is
// `d = __ptx_add_cc_u32(a, b, carry)`, and `%tid.x` is `__ptx_read_tid_x()`. Moves, loads and stores
// are the front end's.

#ifdef __KERF_EMULATED__
#define __PTX(Result, name, parameters, ...) __device__ inline Result __ptx_##name parameters { return __VA_ARGS__; }

__PTX(unsigned, read_laneid, (), (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32)
__PTX(unsigned, read_lanemask_eq, (), 1u << __ptx_read_laneid())
__PTX(unsigned, read_lanemask_lt, (), __ptx_read_lanemask_eq() - 1)
__PTX(unsigned, read_lanemask_le, (), 2 * __ptx_read_lanemask_eq() - 1)
__PTX(unsigned, read_lanemask_ge, (), ~__ptx_read_lanemask_lt())
__PTX(unsigned, read_lanemask_gt, (), ~__ptx_read_lanemask_le())
#define __PTX_AXES(name, index) \
  __PTX(unsigned, read_##name##_x, (), index.x) \
  __PTX(unsigned, read_##name##_y, (), index.y) \
  __PTX(unsigned, read_##name##_z, (), index.z)
__PTX_AXES(tid, threadIdx)
__PTX_AXES(ntid, blockDim)
__PTX_AXES(ctaid, blockIdx)
__PTX_AXES(nctaid, gridDim)

__device__ inline void __ptx_trap() { __trap(); }
__device__ inline void __ptx_bar_sync() { __syncthreads(); }
__device__ inline void __ptx_membar_cta() { __threadfence_block(); }
__device__ inline void __ptx_membar_gl() { __threadfence(); }

#define __PTX_CHOICES(type, T) \
  __PTX(bool, setp_eq_##type, (T a, T b), a == b) \
  __PTX(bool, setp_ne_##type, (T a, T b), a < b || a > b) \
  __PTX(bool, setp_lt_##type, (T a, T b), a < b) \
  __PTX(bool, setp_le_##type, (T a, T b), a <= b) \
  __PTX(bool, setp_gt_##type, (T a, T b), a > b) \
  __PTX(bool, setp_ge_##type, (T a, T b), a >= b) \
  __PTX(T, selp_##type, (T a, T b, bool first), first ? a : b)

// `U` is the unsigned type, in which results wrap. `high` is the upper half of a product.
#define __PTX_INTEGERS(type, T, U, high) \
  __PTX_CHOICES(type, T) \
  __PTX(U, add_##type, (U a, U b), a + b) \
  __PTX(U, sub_##type, (U a, U b), a - b) \
  __PTX(U, neg_##type, (U a), -a) \
  __PTX(T, min_##type, (T a, T b), a < b ? a : b) \
  __PTX(T, max_##type, (T a, T b), a < b ? b : a) \
  __PTX(U, mul_lo_##type, (U a, U b), a * b) \
  __PTX(U, mul_hi_##type, (T a, T b), high(a, b)) \
  __PTX(U, mad_lo_##type, (U a, U b, U c), a * b + c) \
  __PTX(U, mad_hi_##type, (T a, T b, U c), (U)high(a, b) + c) \
  __PTX(T, shr_##type, (T a, unsigned by), by < 8 * sizeof(T) ? a >> by : a >> (8 * sizeof(T) - 1) >> 1) \
  __device__ inline U __ptx_addc_cc_##type(U a, U b, bool &carry) { \
    U sum = a + b + (U)carry; \
    carry = sum < a || (carry && sum == a); \
    return sum; \
  } \
  __device__ inline U __ptx_subc_cc_##type(U a, U b, bool &borrow) { \
    U difference = a - b - (U)borrow; \
    borrow = a < b || (borrow && a == b); \
    return difference; \
  } \
  __PTX_CARRYING(add, , type, U, (U a, U b, bool &carry), addc, a, b) \
  __PTX_CARRYING(sub, , type, U, (U a, U b, bool &carry), subc, a, b) \
  __PTX_CARRYING(mad, _lo, type, U, (U a, U b, U c, bool &carry), addc, a * b, c) \
  __PTX_CARRYING(mad, _hi, type, U, (T a, T b, U c, bool &carry), addc, high(a, b), c) \
  __PTX(U, madc_lo_cc_##type, (U a, U b, U c, bool &carry), __ptx_addc_cc_##type(a * b, c, carry)) \
  __PTX(U, madc_hi_cc_##type, (T a, T b, U c, bool &carry), __ptx_addc_cc_##type(high(a, b), c, carry))
// The forms that start a chain of carries, and that end one.
#define __PTX_CARRYING(name, half, type, U, parameters, step, ...) \
  __device__ inline U __ptx_##name##half##_cc_##type parameters { \
    carry = false; \
    return __ptx_##step##_cc_##type(__VA_ARGS__, carry); \
  } \
  __device__ inline U __ptx_##name##c##half##_##type parameters { \
    bool kept = carry; \
    return __ptx_##step##_cc_##type(__VA_ARGS__, kept); \
  }
__PTX_INTEGERS(u32, unsigned, unsigned, __umulhi)
__PTX_INTEGERS(s32, int, unsigned, __mulhi)
__PTX_INTEGERS(u64, unsigned long long, unsigned long long, __umul64hi)
__PTX_INTEGERS(s64, long long, unsigned long long, __mul64hi)
__PTX(unsigned long long, mul_wide_u32, (unsigned a, unsigned b), (unsigned long long)a * b)
__PTX(long long, mul_wide_s32, (int a, int b), (long long)a * b)
__PTX(unsigned long long, mad_wide_u32, (unsigned a, unsigned b, unsigned long long c), (unsigned long long)a * b + c)
__PTX(unsigned long long, mad_wide_s32, (int a, int b, unsigned long long c), (long long)a * b + c)
#define __PTX_UNSIGNED_ORDER(type, U) \
  __PTX(bool, setp_lo_##type, (U a, U b), a < b) \
  __PTX(bool, setp_ls_##type, (U a, U b), a <= b) \
  __PTX(bool, setp_hi_##type, (U a, U b), a > b) \
  __PTX(bool, setp_hs_##type, (U a, U b), a >= b)
__PTX_UNSIGNED_ORDER(u32, unsigned)
__PTX_UNSIGNED_ORDER(u64, unsigned long long)
__PTX(unsigned long long, cvt_u64_u32, (unsigned a), a)
__PTX(unsigned, cvt_u32_u64, (unsigned long long a), unsigned(a))

#define __PTX_BITS(bits, U, suffix) \
  __PTX_CHOICES(b##bits, U) \
  __PTX(U, and_b##bits, (U a, U b), a & b) \
  __PTX(U, or_b##bits, (U a, U b), a | b) \
  __PTX(U, xor_b##bits, (U a, U b), a ^ b) \
  __PTX(U, not_b##bits, (U a), ~a) \
  __PTX(U, shl_b##bits, (U a, unsigned by), by < bits ? a << by : 0) \
  __PTX(U, shr_b##bits, (U a, unsigned by), by < bits ? a >> by : 0) \
  __PTX(unsigned, popc_b##bits, (U a), __popc##suffix(a)) \
  __PTX(unsigned, clz_b##bits, (U a), __clz##suffix(a)) \
  __PTX(U, brev_b##bits, (U a), __brev##suffix(a)) \
  __PTX(unsigned, bfind_u##bits, (U a), bits - 1 - __clz##suffix(a)) \
  __PTX(U, bfe_u##bits, (U a, unsigned at, unsigned length), \
        __ptx_shr_b##bits(a, at & 255) & ~__ptx_shl_b##bits(~(U)0, length & 255)) \
  __device__ inline U __ptx_bfi_b##bits(U field, U base, unsigned at, unsigned length) { \
    U mask = __ptx_shl_b##bits(~__ptx_shl_b##bits(~(U)0, length & 255), at & 255); \
    return (base & ~mask) | (__ptx_shl_b##bits(field, at & 255) & mask); \
  }
__PTX_BITS(32, unsigned, )
__PTX_BITS(64, unsigned long long, ll)
__PTX(unsigned, shf_l_wrap_b32, (unsigned low, unsigned high, unsigned by), __funnelshift_l(low, high, by))
__PTX(unsigned, shf_r_wrap_b32, (unsigned low, unsigned high, unsigned by), __funnelshift_r(low, high, by))
__PTX(unsigned, shf_l_clamp_b32, (unsigned low, unsigned high, unsigned by), __funnelshift_lc(low, high, by))
__PTX(unsigned, shf_r_clamp_b32, (unsigned low, unsigned high, unsigned by), __funnelshift_rc(low, high, by))
__PTX(int, dp4a_s32_s32, (int a, int b, int sum), __dp4a(a, b, sum))
__PTX(unsigned, dp4a_u32_u32, (unsigned a, unsigned b, unsigned sum), __dp4a(a, b, sum))

// The top bit of a selector asks for the sign of that byte.
__device__ inline unsigned __ptx_prmt_b32(unsigned low, unsigned high, unsigned selectors) {
  unsigned result = __byte_perm(low, high, selectors);
  for (int i = 0; i < 4; ++i)
    if (selectors >> 4 * i & 8)
      result = result >> 8 * i & 0x80 ? result | 0xffu << 8 * i : result & ~(0xffu << 8 * i);
  return result;
}

__device__ inline unsigned __ptx_lop3_b32(unsigned a, unsigned b, unsigned c, unsigned table) {
  unsigned result = 0;
  for (int row = 0; row < 8; ++row)
    if (table >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

__PTX_CHOICES(f32, float)
__PTX(float, add_f32, (float a, float b), a + b)
__PTX(float, sub_f32, (float a, float b), a - b)
__PTX(float, mul_f32, (float a, float b), a * b)
__PTX(float, div_f32, (float a, float b), a / b)
__PTX(float, fma_f32, (float a, float b, float c), fmaf(a, b, c))
__PTX(float, min_f32, (float a, float b), fminf(a, b))
__PTX(float, max_f32, (float a, float b), fmaxf(a, b))
__PTX(float, neg_f32, (float a), -a)
__PTX(float, abs_f32, (float a), fabsf(a))
__PTX(float, rcp_f32, (float a), 1 / a)
__PTX(float, sqrt_f32, (float a), sqrtf(a))
__PTX(float, rsqrt_f32, (float a), rsqrtf(a))
__PTX(float, ex2_f32, (float a), exp2f(a))
__PTX(float, lg2_f32, (float a), log2f(a))
__PTX(float, sin_f32, (float a), sinf(a))
__PTX(float, cos_f32, (float a), cosf(a))
__PTX(float, tanh_f32, (float a), tanhf(a))
#endif
