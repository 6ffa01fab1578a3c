// What --save writes, @FILE reads, converting the numbers.
// RUN: rm -rf %t && kerf-run %s --threads=2 from=[1,2,3,4] to=zeros:2 --save %t
// RUN: kerf-run %s --threads=2 from=@%t/to.npy to=zeros:2 | FileCheck %s
// CHECK: {"to": {{\[\[}}1, 20], [3, 40]]}
// RUN: not kerf-run %s --threads=2 from=@%s to=zeros:2 2>&1 | grep 'is not a .*npy file'
__global__ void k(const short *from, float2 *to) {
  int i = threadIdx.x;
  to[i] = make_float2(from[2 * i], from[2 * i + 1] < 5 ? 10 * from[2 * i + 1] : from[2 * i + 1]);
}
