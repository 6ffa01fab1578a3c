// Large enough strides keep these threads apart, but no guard says how large. With neither a proof
// nor two threads, an update gets a warning and no edit, and only generated output an atomic.
// RUN: kerf --diff %s 2>%t | count 0
// RUN: FileCheck %s --implicit-check-not=error: < %t
// RUN: kerf --check --format=text %s 2>/dev/null | FileCheck %s --check-prefix=VERDICT
// RUN: kerf -O0 %s | FileCheck %s --check-prefix=ATOMIC
// RUN: %differential %s --kernel=neighbours --grid=1 --block=4 force=zeros:16 count=[2,2,2,2] room=1

// VERDICT: neighbours: possible-race
// ATOMIC: atomicAdd(&force[
__global__ void neighbours(float *force, const int *count, int room) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < count[i] * count[i]; ++k)
    force[i * room + k] += 1;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kerf cannot show {{.*}} [possible-race]
  // CHECK: note: {{.*}} --promote=possible
}

// VERDICT: best: possible-race
__global__ void best(int *votes, const float *scores, int classes) {
  int i = threadIdx.x, top = 0;
  for (int c = 1; c < classes; ++c)
    if (scores[i * classes + c] > scores[i * classes + top])
      top = c;
  votes[i * classes + top]++;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} their keeping apart{{.*}} [possible-race]
}

// The other branch would not be right either if two threads had one index.
// VERDICT: either: possible-race
__global__ void either(float *c, const float *x, const int *at, int accumulate) {
  int i = at[threadIdx.x];
  if (accumulate)
    c[i] += x[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} their keeping apart{{.*}} [possible-race]
  else
    c[i] = x[threadIdx.x];
}

// Data picks a cell, but only among those of the thread's own box.
// VERDICT: cells: possible-race
__global__ void cells(int *counts, const int2 *places, int height, int width, int room, int points) {
  int box = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < points; ++k) {
    int2 at = places[box * points + k];
    counts[((box * height + at.y) * width + at.x) * room]++;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} their keeping apart{{.*}} [possible-race]
  }
}

// VERDICT: lists: possible-race
__global__ void lists(float *scores, const int *length) {
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int k = lane; k < length[warp]; k += 32)
    scores[warp * 768 + k] *= 2;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} their keeping apart{{.*}} [possible-race]
}

// If the stretches overlapped, the stores that clear them would race too.
// VERDICT: packs: possible-race
__global__ void packs(unsigned *words, const int *start, const float *x) {
  unsigned *own = words + start[threadIdx.x];
  for (int j = 0; j < 4; ++j)
    own[j] = 0;
  for (int j = 0; j < 128; ++j)
    own[j / 32] |= (x[threadIdx.x * 128 + j] > 0) << j % 32;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} their keeping apart{{.*}} [possible-race]
}
