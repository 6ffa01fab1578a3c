// Scalar types and predefined macros.

#define __METAL__ 1
#define __METAL_MACOS__ 1
#if __METAL_VERSION__ >= 310
#define __HAVE_BFLOAT__ 1
#endif
#define METAL_FUNC inline
#define METAL_ENABLE_IF(condition, message) __attribute__((enable_if(condition, message)))

typedef unsigned char uchar, uint8_t;
typedef unsigned short ushort, uint16_t;
typedef unsigned int uint, uint32_t;
typedef unsigned long ulong, uint64_t, size_t, uintptr_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t, ptrdiff_t, intptr_t;
typedef _Float16 half;
typedef __bf16 bfloat;

namespace metal {
using ::bfloat, ::half, ::ptrdiff_t, ::size_t, ::uchar, ::uint, ::ulong, ::ushort;
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t;
}

template <class To, class From> constexpr To as_type(From value) {
  return __builtin_bit_cast(To, value);
}

// The front end wraps these round operands that Clang would refuse: an object in another address
// space in a conditional, and a cast between half and bfloat.
template <class T> constexpr T __msl_load(T value) { return value; }
template <class T> constexpr T __msl_widen(T value) { return value; }
constexpr float __msl_widen(half value) { return value; }
constexpr float __msl_widen(bfloat value) { return value; }

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 4294967295u
#define LONG_MAX 9223372036854775807l
#define LONG_MIN (-9223372036854775807l - 1)
#define ULONG_MAX 18446744073709551615ul
#define INT8_MAX SCHAR_MAX
#define INT8_MIN SCHAR_MIN
#define UINT8_MAX UCHAR_MAX
#define INT16_MAX SHRT_MAX
#define INT16_MIN SHRT_MIN
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define INT64_MIN LONG_MIN
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF INFINITY
#define HUGE_VALH half(INFINITY)
#define HUGE_VALBF bfloat(INFINITY)
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN

#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_10_EXP 38
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MIN_EXP (-125)
#define FLT_RADIX 2
#define FLT_MAX 3.40282347e38f
#define FLT_MIN 1.17549435e-38f
#define FLT_EPSILON 1.19209290e-7f
#define MAXFLOAT FLT_MAX
#define HALF_DIG 3
#define HALF_MANT_DIG 11
#define HALF_MAX_10_EXP 4
#define HALF_MAX_EXP 16
#define HALF_MIN_10_EXP (-4)
#define HALF_MIN_EXP (-13)
#define HALF_RADIX 2
#define HALF_MAX 65504.0h
#define HALF_MIN 6.103515625e-5h
#define HALF_EPSILON 9.765625e-4h
#define MAXHALF HALF_MAX
#define BFLT_MAX 3.38953139e38bf
#define BFLT_MIN 1.17549435e-38bf
#define BFLT_EPSILON 7.8125e-3bf
#define MAXBFLOAT BFLT_MAX

#define M_E_F 2.718281828f
#define M_LOG2E_F 1.442695041f
#define M_LOG10E_F 0.4342944819f
#define M_LN2_F 0.6931471806f
#define M_LN10_F 2.302585093f
#define M_PI_F 3.141592654f
#define M_PI_2_F 1.570796327f
#define M_PI_4_F 0.7853981634f
#define M_1_PI_F 0.3183098862f
#define M_2_PI_F 0.6366197724f
#define M_2_SQRTPI_F 1.128379167f
#define M_SQRT2_F 1.414213562f
#define M_SQRT1_2_F 0.7071067812f
#define M_E_H 2.71828h
#define M_LOG2E_H 1.4427h
#define M_LOG10E_H 0.434294h
#define M_LN2_H 0.693147h
#define M_LN10_H 2.30259h
#define M_PI_H 3.14159h
#define M_PI_2_H 1.5708h
#define M_PI_4_H 0.785398h
#define M_1_PI_H 0.31831h
#define M_2_PI_H 0.63662h
#define M_2_SQRTPI_H 1.12838h
#define M_SQRT2_H 1.41421h
#define M_SQRT1_2_H 0.707107h
