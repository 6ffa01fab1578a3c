// SIMD-group matrices. Metal does not specify which lane holds which element. To translate and run
// them, each lane holds the two neighbours in a row that it does on Apple's GPUs.

namespace metal {

#ifdef __KERF_EMULATED__
inline uint __matrix_row() { return (__msl_lane() >> 2 & 4) | (__msl_lane() >> 1 & 3); }
inline uint __matrix_column() { return (__msl_lane() >> 1 & 4) | (__msl_lane() << 1 & 2); }
inline uint __matrix_lane(uint row, uint column) {
  return (row & 4) << 2 | (column & 4) << 1 | (row & 3) << 1 | (column >> 1 & 1);
}
// Where the lane's element `k` lies in memory.
inline ulong __matrix_offset(uint k, ulong stride, ulong2 origin, bool transpose) {
  uint row = __matrix_row(), column = __matrix_column() + k;
  return (origin.y + (transpose ? column : row)) * stride + origin.x + (transpose ? row : column);
}
#define __MSL_LANE_ELEMENTS 2
#else
#define __MSL_LANE_ELEMENTS (Columns * Rows)
#endif

template <class T, int Columns, int Rows = Columns> struct simdgroup_matrix {
  using storage_type = vec<T, __MSL_LANE_ELEMENTS>;
  storage_type elements;
  simdgroup_matrix() = default;
  simdgroup_matrix(T diagonal) __MSL_EMULATED(
      for (uint k = 0; k < 2; ++k) elements[k] = __matrix_row() == __matrix_column() + k ? diagonal : T(0))
  thread storage_type &thread_elements() __MSL_EMULATED(return elements)
  storage_type thread_elements() const __MSL_EMULATED(return elements)
};
typedef simdgroup_matrix<float, 8> simdgroup_float8x8;
typedef simdgroup_matrix<half, 8> simdgroup_half8x8;
typedef simdgroup_matrix<bfloat, 8> simdgroup_bfloat8x8;

template <class T, int C, int R = C> simdgroup_matrix<T, C, R> make_filled_simdgroup_matrix(T value)
    __MSL_EMULATED(simdgroup_matrix<T, C, R> filled; filled.elements = value; return filled)

template <class D, class A, class B, class C> void simdgroup_multiply_accumulate(thread D &sum, A a, B b, C c)
    __MSL_EMULATED(
        float2 total = float2(c.elements);
        _Pragma("unroll 1") for (uint k = 0; k < 8; k += 2) {
          float2 left = simd_shuffle(float2(a.elements), __matrix_lane(__matrix_row(), k));
          total += left.x * simd_shuffle(float2(b.elements), __matrix_lane(k, __matrix_column()));
          total += left.y * simd_shuffle(float2(b.elements), __matrix_lane(k + 1, __matrix_column()));
        }
        sum.elements = typename D::storage_type(total))
template <class D, class A, class B> void simdgroup_multiply(thread D &product, A a, B b)
    __MSL_EMULATED(simdgroup_multiply_accumulate(product, a, b, make_filled_simdgroup_matrix<float, 8>(0)))
template <class T, int C, int R>
simdgroup_matrix<T, C, R> operator*(simdgroup_matrix<T, C, R> a, simdgroup_matrix<T, C, R> b)
    __MSL_EMULATED(simdgroup_multiply(a, a, b); return a)

// A transfer is one step of the whole SIMD-group, so it is in order with what each lane does.
#define __MSL_EACH_ELEMENT(transfer) __MSL_EMULATED( \
    simdgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup); \
    for (uint k = 0; k < 2; ++k) transfer; \
    simdgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup))
#define __MSL_MATRIX_TRANSFERS(space) \
  template <class T, int C, int R> \
  void simdgroup_load(thread simdgroup_matrix<T, C, R> &matrix, const space T *source, ulong stride = C, \
                      ulong2 origin = 0, bool transpose = false) \
      __MSL_EACH_ELEMENT(matrix.elements[k] = source[__matrix_offset(k, stride, origin, transpose)]) \
  template <class T, int C, int R> \
  void simdgroup_store(simdgroup_matrix<T, C, R> matrix, space T *destination, ulong stride = C, \
                       ulong2 origin = 0, bool transpose = false) \
      __MSL_EACH_ELEMENT(destination[__matrix_offset(k, stride, origin, transpose)] = matrix.elements[k])
__MSL_MATRIX_TRANSFERS(device)
__MSL_MATRIX_TRANSFERS(threadgroup)

}
