// A counter that data advances stays within a row if the loop's own tests keep it there.
// RUN: %clean -Wpossible-race -Werror %s
// RUN: kerf-run %s --kernel=nearest --grid=1 --block=4 distance=zeros:32 found=zeros:8 n=8 most=2
// RUN: kerf --check -Wpossible-race -DSLACK=1 %s 2>&1 | FileCheck %s
// RUN: not kerf-run -DSLACK=1 %s --kernel=nearest --grid=1 --block=4 distance=zeros:32 found=zeros:9 n=8 most=2

#ifndef SLACK
#define SLACK 0
#endif

__global__ void nearest(const float *distance, int *found, int n, int most) {
  int point = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
  for (int k = 0; k < n; ++k) {
    if (distance[point * n + k] >= 1)
      continue;
    found[point * most + count] = k;
    // CHECK: :[[@LINE-1]]:{{.*}} [possible-race]
    if (++count >= most + SLACK)
      break;
  }
}

__global__ void kept_for_later(const float *distance, int *found, int n, int most) {
  int point = blockIdx.x * blockDim.x + threadIdx.x, kept[32], count = 0;
  for (int k = 0; k < n; ++k)
    if (distance[point * n + k] < 1 && count < most + SLACK)
      kept[count++] = k;
  for (int k = 0; k < count; ++k)
    found[point * most + k] = kept[k];
  // CHECK: :[[@LINE-1]]:{{.*}} [possible-race]
}
