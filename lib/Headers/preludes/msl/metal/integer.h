// The integer functions.

namespace metal {

inline uint clz(uint x) __KERF_BODY(return x ? __builtin_clz(x) : 32)
inline uint popcount(uint x) __KERF_BODY(return __builtin_popcount(x))
inline uint reverse_bits(uint x) __KERF_BODY(return __builtin_bitreverse32(x))
inline ulong clz(ulong x) { return x >> 32 ? clz(uint(x >> 32)) : 32 + clz(uint(x)); }
inline ulong popcount(ulong x) { return popcount(uint(x >> 32)) + popcount(uint(x)); }
inline ulong reverse_bits(ulong x) { return ulong(reverse_bits(uint(x))) << 32 | reverse_bits(uint(x >> 32)); }
inline ulong mulhi(ulong x, ulong y) __KERF_BODY(return (unsigned __int128)x * y >> 64)
inline long mulhi(long x, long y) __KERF_BODY(return (__int128)x * y >> 64)

// Counts the bits of a T as those of an unsigned Word that is `spare` bits wider.
#define __MSL_BIT_COUNTS(T, Unsigned, Word, spare) \
  inline T clz(T x) { return T(clz(Word(Unsigned(x))) - spare); } \
  inline T popcount(T x) { return T(popcount(Word(Unsigned(x)))); } \
  inline T reverse_bits(T x) { return T(reverse_bits(Word(Unsigned(x))) >> spare); }
__MSL_BIT_COUNTS(char, uchar, uint, 24)
__MSL_BIT_COUNTS(uchar, uchar, uint, 24)
__MSL_BIT_COUNTS(short, ushort, uint, 16)
__MSL_BIT_COUNTS(ushort, ushort, uint, 16)
__MSL_BIT_COUNTS(int, uint, uint, 0)
__MSL_BIT_COUNTS(long, ulong, ulong, 0)

#define __MSL_WIDENING(T, Wide, bits, lowest, highest) \
  inline T mulhi(T x, T y) { return T(Wide(x) * Wide(y) >> bits); } \
  inline T madsat(T x, T y, T z) { return T(clamp(Wide(x) * Wide(y) + Wide(z), Wide(lowest), Wide(highest))); }

#define __MSL_INTEGER(T, Unsigned, bits, lowest, highest) \
  inline T abs(T x) { return x < T(0) ? T(-x) : x; } \
  inline T max(T x, T y) { return x < y ? y : x; } \
  inline T min(T x, T y) { return y < x ? y : x; } \
  inline T clamp(T x, T low, T high) { return min(max(x, low), high); } \
  inline T max3(T x, T y, T z) { return max(x, max(y, z)); } \
  inline T min3(T x, T y, T z) { return min(x, min(y, z)); } \
  inline T median3(T x, T y, T z) { return max(min(x, y), min(max(x, y), z)); } \
  inline T ctz(T x) { return clz(reverse_bits(x)); } \
  inline Unsigned absdiff(T x, T y) { return Unsigned(Unsigned(max(x, y)) - Unsigned(min(x, y))); } \
  inline T hadd(T x, T y) { return T((x >> 1) + (y >> 1) + (x & y & 1)); } \
  inline T rhadd(T x, T y) { return T((x >> 1) + (y >> 1) + ((x | y) & 1)); } \
  inline T addsat(T x, T y) { \
    return y > T(0) ? (x > T(highest - y) ? T(highest) : T(x + y)) : x < T(lowest - y) ? T(lowest) : T(x + y); \
  } \
  inline T subsat(T x, T y) { \
    return y > T(0) ? (x < T(lowest + y) ? T(lowest) : T(x - y)) : x > T(highest + y) ? T(highest) : T(x - y); \
  } \
  inline T rotate(T x, T count) { \
    uint left = uint(count) % bits; \
    return T(Unsigned(x) << left | Unsigned(x) >> (bits - left) % bits); \
  } \
  inline T extract_bits(T x, uint offset, uint count) { \
    return count == 0 ? T(0) : T(T(Unsigned(x) << (bits - offset - count)) >> (bits - count)); \
  } \
  inline T insert_bits(T base, T insert, uint offset, uint count) { \
    Unsigned mask = count == 0 ? Unsigned(0) : Unsigned(Unsigned(-1) >> (bits - count) << offset); \
    return T((Unsigned(base) & ~mask) | (Unsigned(insert) << offset & mask)); \
  } \
  __MSL_SELECT(T)
__MSL_INTEGER(char, uchar, 8, CHAR_MIN, CHAR_MAX)
__MSL_INTEGER(uchar, uchar, 8, 0, UCHAR_MAX)
__MSL_INTEGER(short, ushort, 16, SHRT_MIN, SHRT_MAX)
__MSL_INTEGER(ushort, ushort, 16, 0, USHRT_MAX)
__MSL_INTEGER(int, uint, 32, INT_MIN, INT_MAX)
__MSL_INTEGER(uint, uint, 32, 0u, UINT_MAX)
__MSL_INTEGER(long, ulong, 64, LONG_MIN, LONG_MAX)
__MSL_INTEGER(ulong, ulong, 64, 0ul, ULONG_MAX)
__MSL_WIDENING(char, int, 8, CHAR_MIN, CHAR_MAX)
__MSL_WIDENING(uchar, uint, 8, 0, UCHAR_MAX)
__MSL_WIDENING(short, int, 16, SHRT_MIN, SHRT_MAX)
__MSL_WIDENING(ushort, uint, 16, 0, USHRT_MAX)
__MSL_WIDENING(int, long, 32, INT_MIN, INT_MAX)
__MSL_WIDENING(uint, ulong, 32, 0, UINT_MAX)

inline int mul24(int x, int y) { return x * y; }
inline uint mul24(uint x, uint y) { return x * y; }
inline int mad24(int x, int y, int z) { return x * y + z; }
inline uint mad24(uint x, uint y, uint z) { return x * y + z; }
template <class T> T madhi(T x, __exactly<T> y, __exactly<T> z) { return T(mulhi(x, y) + z); }

__MSL_ON_VECTORS_1(clz)
__MSL_ON_VECTORS_1(ctz)
__MSL_ON_VECTORS_1(popcount)
__MSL_ON_VECTORS_1(reverse_bits)
__MSL_ON_VECTORS_2(addsat)
__MSL_ON_VECTORS_2(hadd)
__MSL_ON_VECTORS_2(mul24)
__MSL_ON_VECTORS_2(mulhi)
__MSL_ON_VECTORS_2(rhadd)
__MSL_ON_VECTORS_2(rotate)
__MSL_ON_VECTORS_2(subsat)
__MSL_ON_VECTORS_3(mad24)
__MSL_ON_VECTORS_3(madsat)

template <class X, class V = __vector_like<make_unsigned_t<__element_of<X>>, X>>
V absdiff(X x, __vector_of<X> y) __MSL_EACH(V, absdiff(x[i], y[i]))
template <class X, class V = __vector_of<X>>
V extract_bits(X x, uint offset, uint count) __MSL_EACH(V, extract_bits(x[i], offset, count))
template <class X, class V = __vector_of<X>> V insert_bits(X base, __vector_of<X> insert, uint offset, uint count)
    __MSL_EACH(V, insert_bits(base[i], insert[i], offset, count))

// The functions that floats have too come last, since a template sees only the scalar overloads
// that precede it.
__MSL_ON_VECTORS_1(abs)
__MSL_ON_VECTORS_2(max)
__MSL_ON_VECTORS_2(min)
__MSL_ON_VECTORS_3(clamp)
__MSL_ON_VECTORS_3(max3)
__MSL_ON_VECTORS_3(median3)
__MSL_ON_VECTORS_3(min3)

}
