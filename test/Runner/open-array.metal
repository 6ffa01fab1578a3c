// An array of one at the end of a struct is as long as the argument makes it.
// RUN: kerf-run %s --threads=1 'b={"n":2,"bins":"zeros:3"}' | FileCheck %s
// CHECK: {"b": [{"n": 2, "bins": [0, 0, 1]}]}
// RUN: printf '\002\000\000\007' > %t.bin && kerf-run %s --threads=1 b=@%t.bin | FileCheck %s --check-prefix=RAW
// RAW: {"b": [{"n": 2, "bins": [0, 0, 8]}]}
// RUN: not kerf-run %s --threads=1 'b={"n":3,"bins":"zeros:3"}' 2>&1 | grep out-of-bounds
struct Buffer {
  uchar n;
  uchar bins[1];
};
kernel void k(device Buffer &b) { ++b.bins[b.n]; }
