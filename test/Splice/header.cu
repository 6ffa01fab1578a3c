// A repair in a header is inlined with -o, and made in the header with -i.
// RUN: kerf -O0 %s -o %t.cu && kerf-run %t.cu --grid=1 --block=8 bins=zeros:2 | FileCheck %s
// RUN: rm -rf %t && mkdir -p %t/Inputs && cp %s %t/main.cu && cp %S/Inputs/count.cuh %t/Inputs
// RUN: kerf -i %t/main.cu && diff %s %t/main.cu
// RUN: kerf-run %t/main.cu --grid=1 --block=8 bins=zeros:2 | FileCheck %s
// CHECK: {"bins": [4, 4]}
#include "Inputs/count.cuh"

__global__ void parity(int *bins) { count(bins, threadIdx.x % 2); }
