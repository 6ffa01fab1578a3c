// Only the racy statement changes; its operands keep the author's spacing, macros and comments.
// RUN: kerf -O0 %s -o %t.cu && not diff %s %t.cu > %t.diff
// RUN: grep '^>' %t.diff | FileCheck %s --strict-whitespace --implicit-check-not='>'
// RUN: kerf %t.cu | diff %t.cu -
// RUN: %differential %s --grid=2 --block=8 x=iota:16 total=[1]
#define WEIGHT (1 + 2)

__global__ void weigh(const int* x,int* total) {
	int i = blockIdx.x*blockDim.x+threadIdx.x;   // odd   spacing
	if (i%2)  total[0]   +=   x[ i ] /* each */ *WEIGHT;  // racy
}
// CHECK: > 	if (i%2)  atomicAdd(&total[0], x[ i ] /* each */ *WEIGHT);  // racy
