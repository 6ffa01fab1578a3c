// Vectors and their operators.

namespace metal {

template <class T, int Columns, int Rows = Columns> struct matrix;

// Describes the first vector among the types, and is empty if there is none.
template <class... Types> struct __first_vector {};
template <class Other, class... Rest> struct __first_vector<Other, Rest...> : __first_vector<Rest...> {};
template <class T, int N, class... Rest> struct __first_vector<vec<T, N>, Rest...> {
  using type = vec<T, N>;
  using element = T;
  template <class U> using with = vec<U, N>;
};
template <class T, int N, class... Rest>
struct __first_vector<packed_vec<T, N>, Rest...> : __first_vector<vec<T, N>> {};

template <class... Types> using __vector_of = typename __first_vector<Types...>::type;
template <class... Types> using __element_of = typename __first_vector<Types...>::element;
template <class T, class... Types> using __vector_like = typename __first_vector<Types...>::template with<T>;

template <class T> constexpr int __width = 1;
template <class T, int N> constexpr int __width<vec<T, N>> = N;
template <class T, int N> constexpr int __width<packed_vec<T, N>> = N;

template <class T> struct vec_elements : integral_constant<int, __width<T>> {};

// Component i of a vector; a scalar stands for all components.
template <class T> constexpr auto __component(T value, int i) {
  if constexpr (__width<T> == 1)
    return value;
  else
    return value[i];
}

template <class T, int N> struct __components {
  T __values[N];
  __components() = default;
  constexpr __components(int) : __values() {}
  constexpr T &__at(int i) { return __values[i]; }
  constexpr const T &__at(int i) const { return __values[i]; }
};

// Constant expressions allow no pointer arithmetic between fields.
#define __MSL_COMPONENT_AT(choice) \
  constexpr T &__at(int i) { return __builtin_is_constant_evaluated() ? choice : (&x)[i]; } \
  constexpr const T &__at(int i) const { return __builtin_is_constant_evaluated() ? choice : (&x)[i]; }

template <class T> struct __components<T, 2> {
  union { T x, r; };
  union { T y, g; };
  __components() = default;
  constexpr __components(int) : x(), y() {}
  __MSL_COMPONENT_AT(i == 0 ? x : y)
  __msl_swizzles(2);
};

template <class T> struct __components<T, 3> {
  union { T x, r; };
  union { T y, g; };
  union { T z, b; };
  __components() = default;
  constexpr __components(int) : x(), y(), z() {}
  __MSL_COMPONENT_AT(i == 0 ? x : i == 1 ? y : z)
  __msl_swizzles(3);
};

template <class T> struct __components<T, 4> {
  union { T x, r; };
  union { T y, g; };
  union { T z, b; };
  union { T w, a; };
  __components() = default;
  constexpr __components(int) : x(), y(), z(), w() {}
  __MSL_COMPONENT_AT(i == 0 ? x : i == 1 ? y : i == 2 ? z : w)
  __msl_swizzles(4);
};

// A constructor takes up to N components in all, and the rest are zero. Its first two parameters
// stand by themselves, so that Clang need not deduce it for every copy of a vector.
template <int N, class... Parts> constexpr bool __fills = (__width<Parts> + ... + 0) <= N;

#define __MSL_ASSIGNMENT(Vector, op) \
  constexpr Vector &operator op##=(vec<T, N> other) { return *this = *this op other; }

#define __MSL_VECTOR_MEMBERS(Vector, Sibling) \
  Vector() = default; \
  constexpr Vector(T value) : __components<T, N>(0) { \
    for (int i = 0; i < N; ++i) \
      this->__at(i) = value; \
  } \
  constexpr Vector(Sibling<T, N> other) : __components<T, N>(0) { __fill(0, other); } \
  template <class Other, enable_if_t<__width<Other> == N, int> = 0> \
  constexpr explicit Vector(Other other) : __components<T, N>(0) { __fill(0, other); } \
  template <class First, class Second, class... Parts, enable_if_t<__fills<N, First, Second, Parts...>, int> = 0> \
  constexpr Vector(First first, Second second, Parts... parts) : __components<T, N>(0) { \
    int next = __fill(__fill(0, first), second); \
    ((next = __fill(next, parts)), ...); \
  } \
  template <int = 0> Vector(const volatile Vector &other) : Vector(const_cast<const Vector &>(other)) {} \
  template <int = 0> void operator=(Vector other) volatile { const_cast<Vector &>(*this) = other; } \
  constexpr T &operator[](int i) & { return this->__at(i); } \
  constexpr const T &operator[](int i) const & { return this->__at(i); } \
  __MSL_ASSIGNMENT(Vector, +) __MSL_ASSIGNMENT(Vector, -) __MSL_ASSIGNMENT(Vector, *) \
  __MSL_ASSIGNMENT(Vector, /) __MSL_ASSIGNMENT(Vector, %) __MSL_ASSIGNMENT(Vector, &) \
  __MSL_ASSIGNMENT(Vector, |) __MSL_ASSIGNMENT(Vector, ^) __MSL_ASSIGNMENT(Vector, <<) \
  __MSL_ASSIGNMENT(Vector, >>) \
  template <int Size> Vector &operator*=(matrix<T, Size, Size> m) { return *this = *this * m; } \
  constexpr Vector &operator++() { return *this += T(1); } \
  constexpr Vector &operator--() { return *this -= T(1); } \
  constexpr vec<T, N> operator++(int) { vec<T, N> old = *this; *this = old + T(1); return old; } \
  constexpr vec<T, N> operator--(int) { vec<T, N> old = *this; *this = old - T(1); return old; } \
  template <class Part> constexpr int __fill(int first, Part part) { \
    for (int i = 0; i < __width<Part>; ++i) \
      this->__at(first + i) = T(__msl_widen(__component(part, i))); \
    return first + __width<Part>; \
  }

template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec : __components<T, N> {
  __MSL_VECTOR_MEMBERS(vec, packed_vec)
};

template <class T, int N> struct packed_vec : __components<T, N> {
  __MSL_VECTOR_MEMBERS(packed_vec, vec)
};

template <class V, class W> constexpr bool __alike = __is_same(__vector_of<V>, __vector_of<W>);
template <class V, class W> constexpr bool __equally_wide = __width<V> == __width<W>;

#define __MSL_EACH(Result, expression) \
  { \
    Result result = {}; \
    for (int i = 0; i < __width<Result>; ++i) \
      result[i] = expression; \
    return result; \
  }

template <class V> using __mask_of = __vector_like<bool, V>;

#define __MSL_BINARY(op, Result, compatible, ...) \
  template <class V, class W, class = __vector_of<V>, class = __vector_of<W>> \
  constexpr enable_if_t<compatible<V, W>, Result<V>> operator op(V a, W b) __MSL_EACH(Result<V>, a[i] op (b[i] __VA_ARGS__)) \
  template <class V> constexpr Result<V> operator op(V a, __element_of<V> b) __MSL_EACH(Result<V>, a[i] op (b __VA_ARGS__)) \
  template <class V> constexpr Result<V> operator op(__element_of<V> a, V b) __MSL_EACH(Result<V>, a op (b[i] __VA_ARGS__))
__MSL_BINARY(+, __vector_of, __alike)
__MSL_BINARY(-, __vector_of, __alike)
__MSL_BINARY(*, __vector_of, __alike)
__MSL_BINARY(/, __vector_of, __alike)
__MSL_BINARY(%, __vector_of, __alike)
__MSL_BINARY(&, __vector_of, __alike)
__MSL_BINARY(|, __vector_of, __alike)
__MSL_BINARY(^, __vector_of, __alike)
// A count is taken modulo the width of a component, which is not promoted as a scalar is.
__MSL_BINARY(<<, __vector_of, __equally_wide, % (8 * sizeof(__element_of<V>)))
__MSL_BINARY(>>, __vector_of, __equally_wide, % (8 * sizeof(__element_of<V>)))
__MSL_BINARY(==, __mask_of, __alike)
__MSL_BINARY(!=, __mask_of, __alike)
__MSL_BINARY(<, __mask_of, __alike)
__MSL_BINARY(>, __mask_of, __alike)
__MSL_BINARY(<=, __mask_of, __alike)
__MSL_BINARY(>=, __mask_of, __alike)
__MSL_BINARY(&&, __mask_of, __alike)
__MSL_BINARY(||, __mask_of, __alike)

template <class V> constexpr __vector_of<V> operator+(V a) __MSL_EACH(__vector_of<V>, a[i])
template <class V> constexpr __vector_of<V> operator-(V a) __MSL_EACH(__vector_of<V>, -a[i])
// A component is not promoted, so a `bool` is negated.
template <class V> constexpr __vector_of<V> operator~(V a) __MSL_EACH(__vector_of<V>, a[i] ^ __element_of<V>(-1))
template <class V> constexpr __mask_of<V> operator!(V a) __MSL_EACH(__mask_of<V>, !a[i])

// These extend a scalar function to vectors. Any operand may be a scalar or a packed vector.
#define __MSL_ON_VECTORS_1(name) \
  template <class X, class V = __vector_of<X>, class = decltype(name(__element_of<X>()))> \
  V name(X x) __MSL_EACH(V, name(x[i]))
#define __MSL_ON_VECTORS_2(name) \
  template <class X, class Y, class V = __vector_of<X, Y>> V name(X x, Y y) { \
    V a = x, b = y, result; \
    for (int i = 0; i < __width<V>; ++i) \
      result[i] = name(a[i], b[i]); \
    return result; \
  }
#define __MSL_ON_VECTORS_3(name) \
  template <class X, class Y, class Z, class V = __vector_of<X, Y, Z>> V name(X x, Y y, Z z) { \
    V a = x, b = y, c = z, result; \
    for (int i = 0; i < __width<V>; ++i) \
      result[i] = name(a[i], b[i], c[i]); \
    return result; \
  }

}

#define __MSL_VECTOR_NAME(T, N) \
  namespace metal { typedef vec<T, N> T##N; typedef packed_vec<T, N> packed_##T##N; } \
  using metal::T##N, metal::packed_##T##N;
#define __MSL_VECTOR_NAMES(T) __MSL_VECTOR_NAME(T, 2) __MSL_VECTOR_NAME(T, 3) __MSL_VECTOR_NAME(T, 4)
__MSL_VECTOR_NAMES(bool)
__MSL_VECTOR_NAMES(char)
__MSL_VECTOR_NAMES(uchar)
__MSL_VECTOR_NAMES(short)
__MSL_VECTOR_NAMES(ushort)
__MSL_VECTOR_NAMES(int)
__MSL_VECTOR_NAMES(uint)
__MSL_VECTOR_NAMES(long)
__MSL_VECTOR_NAMES(ulong)
__MSL_VECTOR_NAMES(half)
__MSL_VECTOR_NAMES(bfloat)
__MSL_VECTOR_NAMES(float)
