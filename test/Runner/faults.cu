// A bad kernel is stopped with a report; it neither crashes nor hangs the tool.
// RUN: rm -f %t; for k in past local unset null freed skewed spin deep split absent checked; do \
// RUN:   not kerf-run %s --kernel=$k --threads=4 p=zeros:3 --max-steps=100000 2>>%t; done
// RUN: FileCheck %s < %t

// CHECK: :[[@LINE+1]]:{{.*}} out of bounds: writes p[3], but 'p' has 3 elements, in thread 3 of block 0
__global__ void past(int *p) { p[threadIdx.x] = 1; }
// CHECK: :[[@LINE+1]]:{{.*}} out of bounds: writes byte 12 of a local variable of 12 bytes
__global__ void local(int *p) { int a[3]; a[threadIdx.x] = 1; }
// CHECK: :[[@LINE+1]]:{{.*}} points to nothing{{.*}} [wild-pointer]
__global__ void unset(int *p) { int *q; *q = 1; }
// CHECK: :[[@LINE+1]]:{{.*}} reads through a null pointer
__global__ void null(int *p) { *p = *(int *)(size_t)p[1]; }
// CHECK: :[[@LINE+1]]:{{.*}} has been freed
__global__ void freed(int *p) { int *q = (int *)malloc(4); free(q); *q = 1; }
// CHECK: :[[@LINE+1]]:{{.*}} [misaligned]
__global__ void skewed(int *p) { int2 pair = *(int2 *)(p + 1); }
// CHECK: :[[@LINE+1]]:{{.*}} [step-limit]
__global__ void spin(int *p) { while (!*p) {} }
// CHECK: :[[@LINE+1]]:{{.*}} [stack-overflow]
__device__ int down(int n) { return down(n + 1) + 1; }
__global__ void deep(int *p) { down(0); }
// CHECK: :[[@LINE+1]]:{{.*}} [divergent-barrier]
__global__ void split(int *p) { if (threadIdx.x < 2) __syncthreads(); else __syncthreads(); }
// CHECK: :[[@LINE+1]]:{{.*}} [warp-mask]
__global__ void absent(int *p) { if (threadIdx.x) __syncwarp(15); __syncthreads(); }
// CHECK: :[[@LINE+1]]:{{.*}} assertion failed, in thread 2
__global__ void checked(int *p) { assert(threadIdx.x != 2); }
