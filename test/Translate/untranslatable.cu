// What kerf does not model is an error across languages, at the user's line, and nothing is written.
// RUN: rm -f %t.metal && not kerf %s -o %t.metal 2>&1 | FileCheck %s
// RUN: test ! -e %t.metal
// RUN: kerf %s | diff %s -

__global__ void lane(unsigned *out) {
  unsigned id;
  // CHECK: :[[@LINE+1]]:3: error: inline assembly cannot be translated to Metal [untranslatable]
  asm("mov.u32 %0, %%smid;" : "=r"(id));
  out[threadIdx.x] = id;
}
