// An update that a relation between sizes keeps apart gets a warning with that relation, and no edit.
// RUN: kerf --check -Wpossible-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: kerf --diff %s 2>/dev/null | count 0
// Asserting what the warning says settles it.
// RUN: %clean -DSTATED -Wpossible-race -Werror %s

#include <cassert>
#ifdef STATED
#define STATE(condition) assert(condition)
#else
#define STATE(condition)
#endif
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

__global__ void pitched(float *a, int width, int pitch) {
  STATE(width <= pitch);
  if (X < width) a[Y * pitch + X] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} of 'a' if width <= pitch [assumed-layout]
  // CHECK: note: {{.*}} 'assert(width <= pitch);'
}

__global__ void bytes(char *a, int width, size_t pitch) {
  STATE(4 * width <= pitch);
  if (X < width) ((float *)(a + Y * pitch))[X] *= 2;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if 4 * width <= pitch [
}

__global__ void volume(float *a, int w, int h, int pitch, int slice) {
  STATE(w <= pitch && h * pitch <= slice);
  if (X < w && Y < h) a[blockIdx.z * slice + Y * pitch + X] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if w <= pitch && h * pitch <= slice [
}

__global__ void planes(float *a, int first, int last, int total) {
  STATE(last <= total);
  int i = first + X;
  if (i >= last) return;
  a[i] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if last <= first + total [
  a[i + total] += 2;
  a[i + 2 * total] += 3;
}

__global__ void vectors(float *a, int width, int pitch) {
  STATE(width <= pitch && pitch % 4 == 0);
  float4 *cell = (float4 *)(a + Y * pitch) + X;
  if (4 * X < width) *cell = make_float4(cell->y, cell->z, cell->w, cell->x);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if width <= pitch && pitch % 4 == 0 [
}

__global__ void unguarded(float *a, int channels, int size) {
  STATE(gridDim.y <= channels);
  if (X < size) a[(blockIdx.z * channels + blockIdx.y) * size + X] *= 2;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if gridDim.y <= channels [
}

__global__ void unflattened(float *a, int n, int w, int pitch) {
  STATE(w <= pitch);
  int y = X / w, x = X - y * w;
  if (X < n) a[y * pitch + x] -= 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if w <= pitch [
}

__global__ void last_remainder(float *a, int n, int w, int h) {
  STATE(n <= w * h);
  if (X < n) a[X / w % h * w + X % w] *= 2;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if n <= w * h [
}

__global__ void ranges(float *a, const int *start) {
  STATE(start[blockIdx.x] <= start[blockIdx.x + 1]);
  for (int i = start[blockIdx.x] + threadIdx.x; i < start[blockIdx.x + 1]; i += blockDim.x)
    a[i] += 1;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if start[i] <= start[i + 1] for each i [
}

__global__ void labels(float *a, const int *label, int classes) {
  STATE(0 <= label[X] && label[X] < classes);
  a[X * classes + label[X]] -= 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if 0 <= label[i] && label[i] < classes for each i [
}

// Each thread has a plane to itself, so its windows need no condition.
__global__ void own_windows(float *a, int outputs, int k, int stride, int size, int plane) {
  STATE(size <= plane);
  for (int o = 0; o < outputs; ++o)
    for (int j = 0; j < k; ++j)
      if (o * stride + j < size) a[X * plane + o * stride + j] += 1;
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if size <= plane [
}

__global__ void counted_in_components(int4 *a, unsigned width) {
  STATE(width % 4 == 0);
  unsigned x = X, y = Y;
  if (4 * x < width) a[(4 * x + y * width) / 4].x += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if width % 4 == 0 [
}

__global__ void rows_of_constant_length(float *a, int n) {
  STATE(n <= 64);
  for (int j = 0; j < n; ++j) a[X * 64 + j] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if n <= 64 [
}

__global__ void rows_with_lengths(float *a, const int *length, int room) {
  STATE(length[X] <= room);
  for (int j = 0; j < length[X]; ++j) a[X * room + j] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if length[i] <= room for each i [
}

// Stores on the two sides of a branch share the layout.
__global__ void either_side(float *a, const float *x, int width, int pitch) {
  if (X >= width) return;
  if (x[X] > 0) a[Y * pitch + X] = 1;
  else a[Y * pitch + X] = Y;
}

__global__ void allowed(float *a, int width, int pitch) {
  if (X < width) a[Y * pitch + X] += 1; // kerf: allow(assumed-layout)
}
