// Methods, copies and conditionals work on objects in any address space.
// RUN: kerf-run %s --threads=1 'cells=[{"value":5}]' table=[7,8] out=zeros:4 | FileCheck %s
// CHECK: "out": [105, 5, 5, 8]
struct Cell {
  int value;
  int get() const { return value; }
  int get() const device { return value + 100; }
};
int second(constant int pair[2]) { return pair[1]; }

kernel void k(device Cell *cells, constant int *table, device int *out) {
  threadgroup Cell shared;
  shared = cells[0];
  Cell copy = out[0] == 0 ? shared : Cell();
  out[0] = cells->get();
  out[1] = copy.get();
  out[2] = shared.value;
  out[3] = second(table);
}
