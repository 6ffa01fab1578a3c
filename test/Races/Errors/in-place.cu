// A thread reads what another overwrites.
// RUN: not kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void neighbour(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < n)
    a[i] += a[i + 1];
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}thread 0 of block 1 updates element 256 of 'a' while thread 255 of block 0 reads it{{.*}} [data-race]
  // CHECK: note: threads run in no fixed order; read from one buffer and write to another
}

__global__ void rows(float *u, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y > 0 && y < h)
    u[y * w + x] = u[(y - 1) * w + x] / 2;
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'u'{{.*}} [data-race]
}

__global__ void transpose(float *a, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n)
    a[y * n + x] = a[x * n + y];
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [data-race]
}

__global__ void normalise(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] /= a[0];
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [data-race]
}

__global__ void in_one_mode(float *a, int mode) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (mode == 7)
    a[i] = a[i + 1];
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [data-race]
  // CHECK: mode = 7
}

__global__ void swap_with_next(int *a) {
  int kept = a[threadIdx.x];
  a[threadIdx.x] = a[threadIdx.x + 1];
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [data-race]
  a[threadIdx.x + 1] = kept;
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'a'{{.*}} [data-race]
}

__global__ void last_wins(const float *x, float *out) {
  *out = x[blockIdx.x * blockDim.x + threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}writes 'out' while {{.*}} writes it{{.*}} [data-race]
  // CHECK: note: give each thread an element of its own
}
