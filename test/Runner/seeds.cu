// A seed fixes the interleaving, and another seed changes it.
// RUN: kerf-run %s --threads=16 n=[0] order=zeros:16 --seed=1 > %t.a
// RUN: kerf-run %s --threads=16 n=[0] order=zeros:16 --seed=1 > %t.b
// RUN: kerf-run %s --threads=16 n=[0] order=zeros:16 --seed=2 > %t.c
// RUN: diff %t.a %t.b && not diff %t.a %t.c
// RUN: kerf-run %s --threads=4 n=[0] order=zeros:4 --serial | FileCheck %s
// CHECK: {"n": [4], "order": [0, 1, 2, 3]}
__global__ void arrive(int *n, int *order) { order[atomicAdd(n, 1)] = threadIdx.x; }
