// What flattened pointer tables need beyond plain indexing.

#pragma once

// helper: kerf_row
/// The row that starts at `offset`. An offset of all ones is a null row.
template <typename T, typename Offset> __host__ __device__ T *kerf_row(T *data, Offset offset) {
  return offset == ~Offset(0) ? nullptr : data + offset;
}

// helper: kerf_offset
/// Where `row` starts in `data`, or all ones if it is null.
template <typename T>
__host__ __device__ unsigned long long kerf_offset(const T *data, const T *row) {
  return row ? (unsigned long long)(row - data) : ~0ull;
}

// helper: kerf_swap
template <typename T> __host__ __device__ void kerf_swap(T &a, T &b) {
  T old = a;
  a = b;
  b = old;
}

// end of helpers
