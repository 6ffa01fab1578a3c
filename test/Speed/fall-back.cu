// If the fast form cannot be written into the text, the plain one is, and a remark says so.

// RUN: kerf %s 2>&1 | FileCheck %s
// RUN: %differential %s --only=cuda --grid=2 --block=8 kerf_sum=[0]

// CHECK-DAG: remark: this file is compiled at -O0, since at -O1 {{.*}} [cannot-rewrite]
// CHECK-DAG: atomicAdd(kerf_sum, 1);

__global__ void count(int *kerf_sum) { *kerf_sum += 1; }
