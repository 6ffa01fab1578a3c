// A constant struct that ends in a `[1]` array stands for more, so it is not passed by value.
// RUN: kerf %s --to=cuda | grep -v '^//' | FileCheck %s
// CHECK: last(const Table* table,
#include <metal_stdlib>
using namespace metal;

struct Table { uint count; int values[1]; };

kernel void last(constant Table &table, device int *out, uint i [[thread_position_in_grid]]) {
  out[i] = table.values[table.count - 1];
}
