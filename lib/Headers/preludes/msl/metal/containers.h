// Arrays and matrices.

namespace metal {

// An element is in the address space of its container.
#define __MSL_SUBSCRIPT(space, Element, storage) \
  constexpr space Element &operator[](size_t i) space { return storage[i]; } \
  constexpr const space Element &operator[](size_t i) const space { return storage[i]; }
#define __MSL_SUBSCRIPTS(Element, storage) \
  __MSL_SUBSCRIPT(thread, Element, storage) \
  __MSL_SUBSCRIPT(device, Element, storage) \
  __MSL_SUBSCRIPT(threadgroup, Element, storage) \
  constexpr constant Element &operator[](size_t i) const constant { return storage[i]; }

template <class T, size_t N> struct array {
  using value_type = T;
  T elements[N ? N : 1];

  __MSL_SUBSCRIPTS(T, elements)
  constexpr size_t size() const { return N; }
  constexpr size_t max_size() const { return N; }
  constexpr bool empty() const { return N == 0; }
  constexpr T &front() { return elements[0]; }
  constexpr const T &front() const { return elements[0]; }
  constexpr T &back() { return elements[N - 1]; }
  constexpr const T &back() const { return elements[N - 1]; }
  constexpr T *data() { return elements; }
  constexpr const T *data() const { return elements; }
  constexpr T *begin() { return elements; }
  constexpr const T *begin() const { return elements; }
  constexpr T *end() { return elements + N; }
  constexpr const T *end() const { return elements + N; }
};

template <class T, int Columns, int Rows> struct matrix {
  using __column = vec<T, Rows>;
  __column columns[Columns];

  matrix() = default;
  constexpr explicit matrix(T diagonal) : columns() {
    for (int i = 0; i < Columns && i < Rows; ++i)
      columns[i][i] = diagonal;
  }
  template <int C = Columns, enable_if_t<C == 2, int> = 0>
  constexpr matrix(__column a, __column b) : columns{a, b} {}
  template <int C = Columns, enable_if_t<C == 3, int> = 0>
  constexpr matrix(__column a, __column b, __column c) : columns{a, b, c} {}
  template <int C = Columns, enable_if_t<C == 4, int> = 0>
  constexpr matrix(__column a, __column b, __column c, __column d) : columns{a, b, c, d} {}
  template <class... Scalars, enable_if_t<sizeof...(Scalars) == Columns * Rows, int> = 0>
  constexpr matrix(Scalars... scalars) : columns() {
    const T values[] = {T(scalars)...};
    for (int i = 0; i < Columns * Rows; ++i)
      columns[i / Rows][i % Rows] = values[i];
  }
  template <class U> constexpr explicit matrix(matrix<U, Columns, Rows> other) : columns() {
    for (int i = 0; i < Columns; ++i)
      columns[i] = __column(other.columns[i]);
  }

  __MSL_SUBSCRIPTS(__column, columns)
  matrix &operator+=(matrix other) { return *this = *this + other; }
  matrix &operator-=(matrix other) { return *this = *this - other; }
  matrix &operator*=(T factor) { return *this = *this * factor; }
  matrix &operator/=(T divisor) { return *this = *this / divisor; }
  matrix &operator*=(matrix<T, Columns, Columns> other) { return *this = *this * other; }
};

#define __MSL_EACH_COLUMN(expression) \
  { \
    matrix<T, C, R> result; \
    for (int i = 0; i < C; ++i) \
      result[i] = expression; \
    return result; \
  }
#define __MSL_MATRIX_FUNCTION template <class T, int C, int R> matrix<T, C, R>
__MSL_MATRIX_FUNCTION operator+(matrix<T, C, R> a, matrix<T, C, R> b) __MSL_EACH_COLUMN(a[i] + b[i])
__MSL_MATRIX_FUNCTION operator-(matrix<T, C, R> a, matrix<T, C, R> b) __MSL_EACH_COLUMN(a[i] - b[i])
__MSL_MATRIX_FUNCTION operator-(matrix<T, C, R> a) __MSL_EACH_COLUMN(-a[i])
__MSL_MATRIX_FUNCTION operator*(matrix<T, C, R> a, __exactly<T> b) __MSL_EACH_COLUMN(a[i] * b)
__MSL_MATRIX_FUNCTION operator*(__exactly<T> a, matrix<T, C, R> b) __MSL_EACH_COLUMN(a * b[i])
__MSL_MATRIX_FUNCTION operator/(matrix<T, C, R> a, __exactly<T> b) __MSL_EACH_COLUMN(a[i] / b)

template <class T, int C, int R> vec<T, R> operator*(matrix<T, C, R> m, __exactly<vec<T, C>> v) {
  vec<T, R> result = m[0] * v[0];
  for (int i = 1; i < C; ++i)
    result += m[i] * v[i];
  return result;
}

template <class T, int C, int R> vec<T, C> operator*(__exactly<vec<T, R>> v, matrix<T, C, R> m) {
  vec<T, C> result;
  for (int i = 0; i < C; ++i)
    result[i] = dot(v, m[i]);
  return result;
}

template <class T, int C, int R, int Inner>
matrix<T, C, R> operator*(matrix<T, Inner, R> a, matrix<T, C, Inner> b) __MSL_EACH_COLUMN(a * b[i])

template <class T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R> m) {
  matrix<T, R, C> result;
  for (int column = 0; column < C; ++column)
    for (int row = 0; row < R; ++row)
      result[row][column] = m[column][row];
  return result;
}

template <class T> T determinant(matrix<T, 2, 2> m) { return m[0].x * m[1].y - m[1].x * m[0].y; }
template <class T> T determinant(matrix<T, 3, 3> m) { return dot(m[0], cross(m[1], m[2])); }
template <class T> T determinant(matrix<T, 4, 4> m) {
  T sum = 0;
  for (int column = 0; column < 4; ++column) {
    matrix<T, 3, 3> minor;
    for (int i = 0; i < 3; ++i) {
      vec<T, 4> kept = m[i < column ? i : i + 1];
      minor[i] = vec<T, 3>(kept.y, kept.z, kept.w);
    }
    T term = m[column].x * determinant(minor);
    sum += column % 2 == 0 ? term : -term;
  }
  return sum;
}

#define __MSL_MATRIX_NAMES(T, C) \
  typedef matrix<T, C, 2> T##C##x2; typedef matrix<T, C, 3> T##C##x3; typedef matrix<T, C, 4> T##C##x4;
__MSL_MATRIX_NAMES(float, 2)
__MSL_MATRIX_NAMES(float, 3)
__MSL_MATRIX_NAMES(float, 4)
__MSL_MATRIX_NAMES(half, 2)
__MSL_MATRIX_NAMES(half, 3)
__MSL_MATRIX_NAMES(half, 4)

}
