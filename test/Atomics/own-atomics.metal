// Metal's own atomics keep their meaning in CUDA.
// RUN: %differential %s --only=cuda --threads=20 n=[1,0] f=[9,1] w=[5] flag=[0]
#include <metal_stdlib>
using namespace metal;

kernel void k(device atomic_uint *n, device atomic_float *f, device atomic_ulong *w,
              device atomic_bool *flag, uint i [[thread_position_in_grid]]) {
  uint seen = atomic_load_explicit(&n[0], memory_order_relaxed);
  while (!atomic_compare_exchange_weak_explicit(&n[0], &seen, seen * 3, memory_order_relaxed,
                                                memory_order_relaxed)) {
  }
  atomic_store_explicit(&n[1], 4, memory_order_relaxed);
  atomic_fetch_sub_explicit(&f[0], i, memory_order_relaxed);
  atomic_store_explicit(&f[1], 2, memory_order_relaxed);
  atomic_max_explicit(w, ulong(i) << 33, memory_order_relaxed);
  atomic_store_explicit(flag, true, memory_order_relaxed);
}
