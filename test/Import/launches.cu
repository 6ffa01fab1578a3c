// Launches give facts through variables that never change, and no facts otherwise.
// RUN: kerf %s --to=mlir | grep kerf.launch | FileCheck %s

__global__ void fill(int *a, int *b, int n) {}

void host(int *p, int count) {
  int threads = 64;
  dim3 tile(threads / 4, 4), changed(8);
  changed.y = count;
  // CHECK: grid [3, 1, 1] block [16, 4, 1] ["p", "p", 128]
  fill<<<3, tile>>>(p, p, threads * 2);
  // CHECK: grid [0, 1, 1] block [0, 0, 0] ["p", "p + 1", "count"]
  fill<<<count, changed>>>(p, p + 1, count);
}

// CHECK: grid [0, 0, 0] block [0, 0, 0] []
void broken() { fill<<<1, 1>>>(undeclared); }
