// numeric_limits.

namespace metal {

// Code in use specializes this for its own types, although Apple does not document it.
template <class T> struct _numeric_limits_impl {
  static constexpr constant bool is_specialized = __is_integral(T), is_integer = __is_integral(T);
  static constexpr constant bool is_signed = __is_signed(T);
  static constexpr constant bool has_infinity = false, has_quiet_NaN = false;
  static constexpr constant int digits = __is_same(T, bool) ? 1 : 8 * sizeof(T) - is_signed;
  static constexpr T max() { return T(ULONG_MAX >> (64 - digits)); }
  static constexpr T min() { return is_signed ? T(-max() - 1) : T(0); }
  static constexpr T lowest() { return min(); }
  static constexpr T epsilon() { return T(0); }
  static constexpr T infinity() { return T(0); }
  static constexpr T quiet_NaN() { return T(0); }
  static constexpr T denorm_min() { return T(0); }
};

template <class T> struct numeric_limits : _numeric_limits_impl<T> {};

#define __MSL_FLOAT_LIMITS(T, prefix, mantissa, exponent, tiniest) \
  template <> struct numeric_limits<T> { \
    static constexpr constant bool is_specialized = true, is_integer = false, is_signed = true; \
    static constexpr constant bool has_infinity = true, has_quiet_NaN = true; \
    static constexpr constant int digits = mantissa, radix = 2; \
    static constexpr constant int max_exponent = exponent, min_exponent = 3 - exponent; \
    static constexpr T max() { return prefix##_MAX; } \
    static constexpr T min() { return prefix##_MIN; } \
    static constexpr T lowest() { return -prefix##_MAX; } \
    static constexpr T epsilon() { return prefix##_EPSILON; } \
    static constexpr T infinity() { return T(INFINITY); } \
    static constexpr T quiet_NaN() { return T(NAN); } \
    static constexpr T denorm_min() { return T(tiniest); } \
  };
__MSL_FLOAT_LIMITS(float, FLT, 24, 128, 0x1p-149f)
__MSL_FLOAT_LIMITS(half, HALF, 11, 16, 0x1p-24f)
__MSL_FLOAT_LIMITS(bfloat, BFLT, 8, 128, 0x1p-133f)

}
