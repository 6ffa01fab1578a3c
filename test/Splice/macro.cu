// A repair inside a macro expands that one use, one level deep.
// RUN: kerf -O0 %s | grep -v '^//' | FileCheck %s
// RUN: %differential %s --grid=1 --block=8 own=zeros:8 total=[0]
#define STEP 3
#define BUMP(place) do { (place) += STEP; } while (0)

__global__ void bump(int *own, int *total) {
  BUMP(own[threadIdx.x]);
  BUMP(*total);
}
// CHECK: BUMP(own[threadIdx.x]);
// CHECK-NEXT: do { atomicAdd(total, STEP); } while (0);
