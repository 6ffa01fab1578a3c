// What flattened pointer tables need beyond plain indexing.

#pragma once

#include <metal_stdlib>
using namespace metal;

// helper: kerf_row
/// The row that starts at `offset`. An offset of all ones is a null row.
template <typename Pointer, typename Offset> Pointer kerf_row(Pointer data, Offset offset) {
  return offset == ~Offset(0) ? nullptr : data + offset;
}

// helper: kerf_offset
/// Where `row` starts in `data`, or all ones if it is null.
template <typename Data, typename Row> ulong kerf_offset(Data data, Row row) {
  return row ? ulong(row - data) : ~0ul;
}

// helper: kerf_swap
template <typename T> void kerf_swap(device T &a, device T &b) {
  T old = a;
  a = b;
  b = old;
}
template <typename T> void kerf_swap(thread T &a, thread T &b) {
  T old = a;
  a = b;
  b = old;
}

// end of helpers
