// The math library.

// `sinf(float)`, `sin(double)` and `sin(float)`. The last is a template that takes nothing but
// floats, so that integers and mixed operands become doubles, as they do in C++.
#define __CUDA_FLOAT_ONLY(Result) template <class Float> __device__ __kerf_if_t<__is_same(Float, float), Result>
#define __CUDA_MATH_1(Result, name, ...) \
  __device__ inline Result(float) name##f(float x) __KERF_BODY(return __VA_ARGS__) \
  __device__ inline Result(double) name(double x) __KERF_BODY(return __VA_ARGS__) \
  __CUDA_FLOAT_ONLY(Result(float)) name(Float x) { return name##f(x); }
#define __CUDA_MATH_2(name, ...) \
  __device__ inline float name##f(float x, float y) __KERF_BODY(return __VA_ARGS__) \
  __device__ inline double name(double x, double y) __KERF_BODY(return __VA_ARGS__) \
  __CUDA_FLOAT_ONLY(float) name(Float x, Float y) { return name##f(x, y); }

#define __CUDA_SAME(Type) Type
#define __CUDA_INT(Type) int
#define __CUDA_HOST_LIBRARY(name, ...) \
  (sizeof(x) == sizeof(float) ? __builtin_##name##f(__VA_ARGS__) : __builtin_##name(__VA_ARGS__))
#define __CUDA_LIBM_1(name) __CUDA_MATH_1(__CUDA_SAME, name, __CUDA_HOST_LIBRARY(name, x))
#define __CUDA_LIBM_2(name) __CUDA_MATH_2(name, __CUDA_HOST_LIBRARY(name, x, y))

__CUDA_LIBM_1(acos)
__CUDA_LIBM_1(acosh)
__CUDA_LIBM_1(asin)
__CUDA_LIBM_1(asinh)
__CUDA_LIBM_1(atan)
__CUDA_LIBM_1(atanh)
__CUDA_LIBM_1(cbrt)
__CUDA_LIBM_1(ceil)
__CUDA_LIBM_1(cos)
__CUDA_LIBM_1(cosh)
__CUDA_LIBM_1(erf)
__CUDA_LIBM_1(erfc)
__CUDA_LIBM_1(exp)
__CUDA_LIBM_1(exp2)
__CUDA_LIBM_1(expm1)
__CUDA_LIBM_1(fabs)
__CUDA_LIBM_1(floor)
__CUDA_LIBM_1(lgamma)
__CUDA_LIBM_1(log)
__CUDA_LIBM_1(log10)
__CUDA_LIBM_1(log1p)
__CUDA_LIBM_1(log2)
__CUDA_LIBM_1(nearbyint)
__CUDA_LIBM_1(rint)
__CUDA_LIBM_1(round)
__CUDA_LIBM_1(sin)
__CUDA_LIBM_1(sinh)
__CUDA_LIBM_1(sqrt)
__CUDA_LIBM_1(tan)
__CUDA_LIBM_1(tanh)
__CUDA_LIBM_1(tgamma)
__CUDA_LIBM_1(trunc)
__CUDA_LIBM_2(atan2)
__CUDA_LIBM_2(copysign)
__CUDA_LIBM_2(fdim)
__CUDA_LIBM_2(fmax)
__CUDA_LIBM_2(fmin)
__CUDA_LIBM_2(fmod)
__CUDA_LIBM_2(hypot)
__CUDA_LIBM_2(nextafter)
__CUDA_LIBM_2(pow)
__CUDA_LIBM_2(remainder)
__CUDA_MATH_1(__CUDA_INT, ilogb, x == 0 || x != x ? -__INT_MAX__ - 1 : __CUDA_HOST_LIBRARY(ilogb, x))

__device__ inline float fmaf(float x, float y, float z) __KERF_BODY(return __builtin_fmaf(x, y, z))
__device__ inline double fma(double x, double y, double z) __KERF_BODY(return __builtin_fma(x, y, z))
__CUDA_FLOAT_ONLY(float) fma(Float x, Float y, Float z) { return fmaf(x, y, z); }

#define __CUDA_CLASSIFY(name) \
  template <class Float> __device__ __kerf_if_t<__is_floating_point(Float), bool> name(Float x) \
      __KERF_BODY(return __builtin_##name(x))
__CUDA_CLASSIFY(isfinite)
__CUDA_CLASSIFY(isinf)
__CUDA_CLASSIFY(isnan)
__CUDA_CLASSIFY(signbit)

// What follows from the functions above, once for each precision.
#define __CUDA_DERIVED_MATH(Real, f) \
  __device__ inline Real rsqrt##f(Real x) { return 1 / sqrt##f(x); } \
  __device__ inline long lrint##f(Real x) { return long(rint##f(x)); } \
  __device__ inline long lround##f(Real x) { return long(round##f(x)); } \
  __device__ inline long long llrint##f(Real x) { return lrint##f(x); } \
  __device__ inline long long llround##f(Real x) { return lround##f(x); } \
  __device__ inline Real logb##f(Real x) { return x == 0 ? -1 / fabs##f(x) : isfinite(x) ? Real(ilogb##f(x)) : fabs##f(x); } \
  __device__ inline Real rcbrt##f(Real x) { return 1 / cbrt##f(x); } \
  __device__ inline Real exp10##f(Real x) { return pow##f(Real(10), x); } \
  __device__ inline Real sinpi##f(Real x) { \
    Real turn = x - 2 * rint##f(x / 2), rest = fabs##f(turn), sine = sin##f(3.141592653589793##f * fmin##f(rest, 1 - rest)); \
    return copysign##f(sine, sine == 0 ? x : turn); \
  } \
  __device__ inline Real cospi##f(Real x) { return sin##f(3.141592653589793##f * (0.5##f - fabs##f(x - 2 * rint##f(x / 2)))); } \
  __device__ inline Real rhypot##f(Real x, Real y) { return 1 / hypot##f(x, y); } \
  __device__ inline Real norm3d##f(Real x, Real y, Real z) { return hypot##f(hypot##f(x, y), z); } \
  __device__ inline Real rnorm3d##f(Real x, Real y, Real z) { return 1 / norm3d##f(x, y, z); } \
  __device__ inline Real norm4d##f(Real x, Real y, Real z, Real w) { return hypot##f(hypot##f(x, y), hypot##f(z, w)); } \
  __device__ inline Real rnorm4d##f(Real x, Real y, Real z, Real w) { return 1 / norm4d##f(x, y, z, w); } \
  __device__ inline Real normcdf##f(Real x) { return erfc##f(x * -0.7071067811865476##f) / 2; } \
  __device__ inline void sincos##f(Real x, Real *sine, Real *cosine) { *sine = sin##f(x); *cosine = cos##f(x); } \
  __device__ inline void sincospi##f(Real x, Real *sine, Real *cosine) { *sine = sinpi##f(x); *cosine = cospi##f(x); } \
  __device__ inline Real ldexp##f(Real x, int exponent) __KERF_BODY(return __builtin_ldexp##f(x, exponent)) \
  __device__ inline Real scalbn##f(Real x, int exponent) { return ldexp##f(x, exponent); } \
  __device__ inline Real frexp##f(Real x, int *exponent) { \
    *exponent = x == 0 || !isfinite(x) ? 0 : ilogb##f(x) + 1; \
    return ldexp##f(x, -*exponent); \
  } \
  __device__ inline Real modf##f(Real x, Real *whole) { \
    *whole = trunc##f(x); \
    return copysign##f(isinf(x) ? Real(0) : x - trunc##f(x), x); \
  } \
  __device__ inline Real nan##f(const char *payload) { return __builtin_nan##f(""); } \
  __device__ inline Real remquo##f(Real x, Real y, int *quotient) { \
    Real near = fmod##f(fabs##f(x), 8 * fabs##f(y)), rest = remainder##f(near, y); \
    int count = rest == rest ? int(rint##f(near / fabs##f(y) - rest / fabs##f(y))) & 7 : 0; \
    *quotient = (x < 0) == (y < 0) ? count : -count; \
    return signbit(x) ? -rest : rest; \
  } \
  __device__ inline Real erfinv##f(Real x) __KERF_BODY(return __kerf_erfinv(x)) \
  __device__ inline Real erfcinv##f(Real x) __KERF_BODY(return __kerf_erfcinv(x)) \
  __device__ inline Real erfcx##f(Real x) __KERF_BODY(return __kerf_erfcx(x)) \
  __device__ inline Real normcdfinv##f(Real x) __KERF_BODY(return 0 - 1.4142135623730951 * __kerf_erfcinv(2.0 * x)) \
  __device__ inline Real j0##f(Real x) __KERF_BODY(return __kerf_bessel_j(0, x)) \
  __device__ inline Real j1##f(Real x) __KERF_BODY(return __kerf_bessel_j(1, x)) \
  __device__ inline Real jn##f(int order, Real x) __KERF_BODY(return __kerf_bessel_j(order, x)) \
  __device__ inline Real y0##f(Real x) __KERF_BODY(return __kerf_bessel_y(0, x)) \
  __device__ inline Real y1##f(Real x) __KERF_BODY(return __kerf_bessel_y(1, x)) \
  __device__ inline Real yn##f(int order, Real x) __KERF_BODY(return __kerf_bessel_y(order, x)) \
  __device__ inline Real cyl_bessel_i0##f(Real x) __KERF_BODY(return __kerf_bessel_i(0, x)) \
  __device__ inline Real cyl_bessel_i1##f(Real x) __KERF_BODY(return __kerf_bessel_i(1, x))
__CUDA_DERIVED_MATH(float, f)
__CUDA_DERIVED_MATH(double, )
__CUDA_FLOAT_ONLY(float) rsqrt(Float x) { return rsqrtf(x); }
__CUDA_FLOAT_ONLY(long) lrint(Float x) { return lrintf(x); }
__CUDA_FLOAT_ONLY(long) lround(Float x) { return lroundf(x); }
__CUDA_FLOAT_ONLY(long long) llrint(Float x) { return llrintf(x); }
__CUDA_FLOAT_ONLY(long long) llround(Float x) { return llroundf(x); }
__CUDA_FLOAT_ONLY(float) logb(Float x) { return logbf(x); }
__CUDA_FLOAT_ONLY(float) rcbrt(Float x) { return rcbrtf(x); }
__CUDA_FLOAT_ONLY(float) exp10(Float x) { return exp10f(x); }
__CUDA_FLOAT_ONLY(float) sinpi(Float x) { return sinpif(x); }
__CUDA_FLOAT_ONLY(float) cospi(Float x) { return cospif(x); }
__CUDA_FLOAT_ONLY(float) normcdf(Float x) { return normcdff(x); }
__CUDA_FLOAT_ONLY(float) ldexp(Float x, int exponent) { return ldexpf(x, exponent); }
__CUDA_FLOAT_ONLY(float) scalbn(Float x, int exponent) { return ldexpf(x, exponent); }
__CUDA_FLOAT_ONLY(float) frexp(Float x, int *exponent) { return frexpf(x, exponent); }
__CUDA_FLOAT_ONLY(float) modf(float x, Float *whole) { return modff(x, whole); }
__device__ inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__device__ inline void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
__device__ inline float fdividef(float x, float y) { return x / y; }

__device__ inline int abs(int x) { return x < 0 ? -x : x; }
__device__ inline long abs(long x) { return x < 0 ? -x : x; }
__device__ inline long long abs(long long x) { return x < 0 ? -x : x; }
__device__ inline long labs(long x) { return abs(x); }
__device__ inline long long llabs(long long x) { return abs(x); }
template <class Float> __device__ __kerf_if_t<__is_floating_point(Float), Float> abs(Float x) { return fabs(x); }

#define __CUDA_EXTREMES(Result, X, Y) \
  __host__ __device__ inline Result min(X x, Y y) { return (Result)y < (Result)x ? (Result)y : (Result)x; } \
  __host__ __device__ inline Result max(X x, Y y) { return (Result)x < (Result)y ? (Result)y : (Result)x; }
#define __CUDA_INTEGER_EXTREMES(Signed) \
  __CUDA_EXTREMES(Signed, Signed, Signed) \
  __CUDA_EXTREMES(unsigned Signed, unsigned Signed, unsigned Signed) \
  __CUDA_EXTREMES(unsigned Signed, Signed, unsigned Signed) \
  __CUDA_EXTREMES(unsigned Signed, unsigned Signed, Signed)
__CUDA_INTEGER_EXTREMES(int)
__CUDA_INTEGER_EXTREMES(long)
__CUDA_INTEGER_EXTREMES(long long)

#define __CUDA_FLOAT_EXTREMES(Result, X, Y) \
  __host__ __device__ inline Result min(X x, Y y) { return fmin(Result(x), Result(y)); } \
  __host__ __device__ inline Result max(X x, Y y) { return fmax(Result(x), Result(y)); }
__CUDA_FLOAT_EXTREMES(float, float, float)
__CUDA_FLOAT_EXTREMES(double, double, double)
__CUDA_FLOAT_EXTREMES(double, float, double)
__CUDA_FLOAT_EXTREMES(double, double, float)

#define __CUDA_NAMED_EXTREMES(prefix, Type) \
  __host__ __device__ inline Type prefix##min(Type x, Type y) { return min(x, y); } \
  __host__ __device__ inline Type prefix##max(Type x, Type y) { return max(x, y); }
__CUDA_NAMED_EXTREMES(u, unsigned)
__CUDA_NAMED_EXTREMES(ll, long long)
__CUDA_NAMED_EXTREMES(ull, unsigned long long)
