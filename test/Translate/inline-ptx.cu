// Common inline PTX is translated and run. The expected values are worked out from PTX's definitions.
// DEFINE: %{given} = --threads=1 x=[4294967295,2,305419896,2164260991] f=[4,0,0,0] o=zeros:16 w=[0,0]
// RUN: kerf %s --block=1 -o %t.metal
// RUN: kerf-run %s --kernel=arithmetic %{given} | FileCheck %s
// RUN: kerf-run %t.metal --kernel=arithmetic %{given} | FileCheck %s
// RUN: kerf-run %t.metal --kernel=lanes --block=34 --grid=1 o=zeros:34 | FileCheck %s --check-prefix=LANES
// RUN: kerf %s --block=1 | diff %s -
// RUN: %if nvcc %{ nvcc -cubin %s -o %t.cubin %}

#include <stdint.h>
#define ROTATE(to, x, by) asm("shf.l.wrap.b32 %0, %1, %1, %2;" : "=r"(to) : "r"(x), "n"(by))

// CHECK: "f": [4{{(.0)?}}, 0.25, 16{{(.0)?}}, 1.5]
// CHECK: "o": [1, 3, 86, 878082066, 4294901880, 305463160, 2164260991, 305419896, 7, 305419896, 2164260991, 1082130432, 0, 4294967295, 4, 4294967292]
// CHECK: "w": [8589934590, 12884901887]
__global__ void arithmetic(const uint32_t *x, float *f, uint32_t *o, unsigned long long *w) {
  asm("add.cc.u32 %0, %2, %3;\n\t"
      "addc.u32 %1, %3, 0; // the upper word\n"
      : "=r"(o[0]), "=r"(o[1])
      : "r"(x[0]), "r"(x[1]));
  asm("bfe.u32 %0, %1, 8, 8;" : "=r"(o[2]) : "r"(x[2]));
  ROTATE(o[3], x[2], 8);
  asm("prmt.b32 %0, %1, %2, 0xff80;" : "=r"(o[4]) : "r"(x[2]), "r"(x[3]));
  asm("bfi.b32 %0, %1, %2, 8, 8;" : "=r"(o[5]) : "r"(x[0]), "r"(x[2]));
  asm("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | (~0xf0 & 0xaa);" : "=r"(o[6]) : "r"(x[0]), "r"(x[3]), "r"(x[2]));

  asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 0; @p mov.b32 %0, %2; @!p mov.b32 %0, 1; }"
               : "+r"(*reinterpret_cast<int *>(o + 7))
               : "r"(x[0]), "r"(x[2]));
  o[8] = 7;
  if (o[7] == x[2])
    asm("ld.global.nc.v2.u32 {%0, %1}, [%2+8];" : "=r"(o[9]), "=r"(o[10]) : "l"(x));
  else
    asm("trap;");
  asm("mov.b32 %0, %1;" : "=r"(o[11]) : "f"(f[0]));
  asm("shl.b32 %0, %1, 32;" : "=r"(o[12]) : "r"(x[0]));
  asm("shr.s32 %0, %1, 40;" : "=r"(o[13]) : "r"(x[3]));
  asm("st.global.cs.u32 [%0], %1;" ::"l"(o + 14), "r"(x[1] * 2));

  asm("{ .reg .pred p; .reg .b64 t<2>; setp.hs.u32 p, %1, %2; mov.b64 t0, 0;"
      "  @p mad.wide.s32 t1, %2, -2, t0; cvt.u32.u64 %0, t1; }"
      : "=r"(o[15])
      : "r"(x[0]), "r"(x[1]));
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(w[0]) : "r"(x[0]), "r"(x[1]));
  asm("mov.b64 %0, {%1, %2};" : "=l"(w[1]) : "r"(x[0]), "r"(x[1]));
  asm("rcp.approx.f32.ftz %0, %1;" : "=f"(f[1]) : "f"(f[0]));
  asm("mul.f32 %0, %1, 0f40800000;" : "=f"(f[2]) : "f"(f[0]));
  asm("mov.b32 %0, 0x3fc00000;" : "=f"(f[3]));
}

// LANES: [0, 2, 5, 10, {{.*}}, 2147483678, 0, 2]
__global__ void lanes(unsigned *o) {
  unsigned lane, below;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %lanemask_lt;" : "=r"(below));
  o[threadIdx.x] = lane + below;
}
