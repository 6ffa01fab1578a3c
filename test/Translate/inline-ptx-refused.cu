// A statement is translated whole, or not at all.
// RUN: not kerf %s --to=msl --block=1 2>&1 | FileCheck %s

__global__ void k(unsigned *o) {
  asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(o[0]));
  // CHECK-NOT: :[[@LINE-1]]:{{[0-9]+}}: error
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: inline assembly cannot be translated
  asm volatile("addc.u32 %0, %0, 0;" : "+r"(o[1]));
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: inline assembly cannot be translated
  asm volatile("add.u32 %0, %0, 1; add.sat.s32 %0, %0, 1;" : "+r"(o[2]));
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: inline assembly cannot be translated
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(o[3]) : "l"(o + 8));
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: inline assembly cannot be translated
  asm volatile("bar.sync 1;");
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: inline assembly cannot be translated
  asm volatile("add.u32 %0, %0, 1;" : "+r"(*o++));
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: inline assembly cannot be translated
  asm volatile("" ::: "memory");
}
