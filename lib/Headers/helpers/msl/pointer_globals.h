// Stand-ins for CUDA's device heap, and for pointers that are kept in `__device__` variables.

#pragma once

#include <metal_stdlib>
using namespace metal;

// helper: kerf_malloc
/// Takes `bytes` from the arena, aligned to 16, or returns null if they do not fit. The host sets
/// `used` to 0 to free everything.
inline device void *kerf_malloc(device uchar *arena, device atomic_uint &used, uint size,
                                ulong bytes) {
  uint start = atomic_load_explicit(&used, memory_order_relaxed);
  while (start <= size && bytes <= size - start) {
    uint end = uint(min(start + (bytes + 15) / 16 * 16, ulong(size)));
    if (atomic_compare_exchange_weak_explicit(&used, &start, end, memory_order_relaxed,
                                              memory_order_relaxed))
      return arena + start;
  }
  return nullptr;
}

// helper: kerf_pointer
/// The pointer that a stored offset stands for. Its top byte counts `buffers` from 1, the rest is
/// in bytes, and 0 is null.
template <typename... Buffers> device char *kerf_pointer(ulong offset, Buffers... buffers) {
  device char *starts[] = {nullptr, (device char *)buffers...};
  return starts[offset >> 56] + (offset << 8 >> 8);
}

// helper: kerf_pointer_offset
/// The offset to store for a pointer into one of `buffers`, as kerf_pointer reads it.
template <typename Pointer, typename... Buffers>
ulong kerf_pointer_offset(Pointer pointer, Buffers... buffers) {
  ulong starts[] = {0, reinterpret_cast<ulong>(buffers)...};
  ulong address = reinterpret_cast<ulong>(pointer), nearest = 0;
  for (ulong i = 1; i <= sizeof...(buffers); ++i)
    if (starts[i] <= address && starts[i] > starts[nearest])
      nearest = i;
  return nearest << 56 | (address - starts[nearest]);
}

// end of helpers
