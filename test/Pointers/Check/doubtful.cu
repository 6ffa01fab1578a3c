// What rests on how a loop ends, or on a value outside an enumeration, is only a warning.
// RUN: kerf --check %s 2>&1 | FileCheck %s

__global__ void search(const float *a, float *out, int n) {
  const float *hit;
  for (int k = 0; k < n; ++k)
    if (a[k] > 0) { hit = a + k; break; }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'hit' may have no value
  out[threadIdx.x] = *hit;
}

enum Side { Left, Right };
__global__ void chain(float *left, float *right, Side side) {
  float *p;
  if (side == Left) p = left; else if (side == Right) p = right;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'p' may have no value
  p[threadIdx.x] = 0;
}
