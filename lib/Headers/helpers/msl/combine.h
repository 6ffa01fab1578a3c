// Combining updates in a thread, a SIMD-group and a threadgroup. `Op` is one of
// combine_operations.h. Nothing here depends on the SIMD width, or on which lanes are active.

#include "combine_operations.h"

// helper: kerf_plain
/// The same address, without `volatile` or `atomic`.
template <typename T> device T *kerf_plain(volatile device T *place) { return (device T *)place; }
template <typename T> device T *kerf_plain(volatile device atomic<T> *place) {
  return (device T *)place;
}
template <typename T> threadgroup T *kerf_plain(volatile threadgroup T *place) {
  return (threadgroup T *)place;
}
template <typename T> threadgroup T *kerf_plain(volatile threadgroup atomic<T> *place) {
  return (threadgroup T *)place;
}

// helper: kerf_apply_by_address
/// The lanes that name the first lane's place share one atomic, and so on for a few places.
template <typename Op, typename T, typename U>
void kerf_apply_by_address(Op, device T *place, U operand) {
  uint2 address = as_type<uint2>(reinterpret_cast<ulong>(place));
  T value = T(operand);
  bool pending = true, applies = true;
  for (int attempt = 0; attempt < 3; ++attempt) {
    if (pending && all(address == simd_broadcast_first(address))) {
      value = Op::join_simd(value);
      applies = simd_is_first();
      pending = false;
    }
  }
  if (applies)
    Op::apply(place, value);
}

// helper: kerf_accumulate_warp; needs: kerf_plain kerf_apply_by_address
/// Updates `*place` now, together with other lanes that name it.
template <typename Op, typename Pointer, typename U>
void kerf_accumulate_warp(Op, Pointer place, U operand) {
  kerf_apply_by_address(Op(), kerf_plain(place), operand);
}

// helper: kerf_accumulate_together; needs: kerf_plain
template <typename Op, typename T, typename U>
void kerf_apply_together(Op, threadgroup T *place, U operand) {
  T value = Op::join_simd(T(operand));
  if (simd_is_first())
    Op::apply(place, value);
}
/// Updates `*place`, which all lanes name, with one atomic.
template <typename Op, typename Pointer, typename U>
void kerf_accumulate_together(Op, Pointer place, U operand) {
  kerf_apply_together(Op(), kerf_plain(place), operand);
}

// helper: kerf_accumulate_now; needs: kerf_plain
/// Updates `*place` now, unless a look at it shows that nothing would change.
template <typename Op, typename Pointer, typename U>
void kerf_accumulate_now(Op, Pointer place, U operand) {
  auto plain = kerf_plain(place);
  Op::apply(plain, static_cast<decltype(+*plain)>(operand));
}

// helper: kerf_add_for_all
/// The first thread adds what all would: `grid` threadgroups of `group` threads.
template <typename T, typename U>
void kerf_add_for_all(volatile device atomic<T> *place, U operand, uint3 position, uint3 grid,
                      uint3 group = uint3(1)) {
  ulong threads = ulong(grid.x) * grid.y * grid.z * group.x * group.y * group.z;
  if (threads && (position.x | position.y | position.z) == 0)
    atomic_fetch_add_explicit((device atomic<T> *)place, T(T(operand) * threads),
                              memory_order_relaxed);
}
template <typename T, typename U>
void kerf_add_for_all(volatile device T *place, U operand, uint3 position, uint3 grid,
                      uint3 group = uint3(1)) {
  kerf_add_for_all((device atomic<T> *)place, operand, position, grid, group);
}

// helper: kerf_begin kerf_partial
/// Updates that one thread has made and not yet applied. `place` is null until there is one.
template <typename Op, typename T> struct kerf_partial {
  device T *place;
  T value;
};
template <typename T, typename Op> kerf_partial<Op, T> kerf_begin(Op) { return {nullptr, T(0)}; }

// helper: kerf_accumulate; needs: kerf_begin kerf_plain
/// Holds back an update of `*place`, which is the same place every time.
template <typename Op, typename T, typename Pointer, typename U>
void kerf_accumulate(thread kerf_partial<Op, T> &part, Pointer place, U operand) {
  part.value = part.place ? Op::join(part.value, T(operand)) : T(operand);
  part.place = kerf_plain(place);
}

// helper: kerf_commit_warp; needs: kerf_begin kerf_apply_by_address
/// Applies what this thread holds. It waits for no other thread.
template <typename Op, typename T> void kerf_commit_warp(kerf_partial<Op, T> part) {
  if (part.place)
    kerf_apply_by_address(Op(), part.place, part.value);
}

// helper: kerf_identity kerf_fold
template <typename T, typename Op> T kerf_identity(Op) { return as_type<T>(Op::identity(T())); }
template <typename Op, typename T> void kerf_fold(Op, thread T &total, T operand) {
  total = Op::join(total, operand);
}

// helper: kerf_join_block; needs: kerf_begin
/// Leaves in `scratch[0]` what the threadgroup holds for one place, and returns true in one of the
/// threads that hold something. The whole threadgroup calls it.
template <typename Op, typename T>
bool kerf_join_block(kerf_partial<Op, T> part, threadgroup T *scratch, uint index) {
  threadgroup atomic_uint *words = (threadgroup atomic_uint *)scratch;
  if (index == 0) {
    atomic_store_explicit(&words[0], Op::identity(T()), memory_order_relaxed);
    atomic_store_explicit(&words[1], 0, memory_order_relaxed);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);
  bool chosen = false;
  if (part.place) {
    T value = Op::join_simd(part.value);
    if (simd_is_first()) {
      Op::apply(scratch, value);
      chosen = atomic_fetch_add_explicit(&words[1], 1, memory_order_relaxed) == 0;
    }
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);
  return chosen;
}

// helper: kerf_commit_block; needs: kerf_join_block
/// Applies what the threadgroup holds for one place, with one atomic. All its threads call it.
template <typename Op, typename T>
void kerf_commit_block(kerf_partial<Op, T> part, threadgroup T *scratch, uint index) {
  if (kerf_join_block(part, scratch, index))
    Op::apply(part.place, scratch[0]);
}

// helper: kerf_begin_table kerf_table kerf_accumulate_table kerf_commit_table; needs: kerf_plain
// kerf_apply_by_address
/// A threadgroup's updates to the first `size` elements of a buffer, gathered in its own memory.
template <typename Op, typename T> struct kerf_table {
  threadgroup T *copy;
  device T *base;
  uint size, index, threads;
};

/// The whole threadgroup calls this, and later kerf_commit_table.
template <typename Op, typename T, uint Size, typename Pointer>
kerf_table<Op, T> kerf_begin_table(Op, threadgroup T (&copy)[Size], Pointer base, uint index,
                                   uint3 group) {
  kerf_table<Op, T> table = {copy, (device T *)base, Size, index, group.x * group.y * group.z};
  for (uint i = index; i < Size; i += table.threads)
    atomic_store_explicit((threadgroup atomic_uint *)&copy[i], Op::identity(T()),
                          memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  return table;
}

template <typename Op, typename T, typename Pointer, typename U>
void kerf_accumulate_table(kerf_table<Op, T> table, Pointer place, U operand) {
  device T *element = kerf_plain(place);
  ulong i = element - table.base;
  if (i < table.size)
    Op::apply(&table.copy[i], T(operand));
  else
    kerf_apply_by_address(Op(), element, operand);
}

/// An element that still has the identity's bits is left alone: the buffer may end before it.
template <typename Op, typename T> void kerf_commit_table(kerf_table<Op, T> table) {
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint i = table.index; i < table.size; i += table.threads) {
    uint bits = atomic_exchange_explicit((threadgroup atomic_uint *)&table.copy[i],
                                         Op::identity(T()), memory_order_relaxed);
    if (bits != Op::identity(T()))
      Op::apply(&table.base[i], as_type<T>(bits));
  }
}

// helper: kerf_begin_slots kerf_slots kerf_request_slots kerf_reserve_slots kerf_take_slots; needs:
// kerf_sum kerf_accumulate kerf_join_block
/// Slots from a counter. Threads request them, the threadgroup reserves them all with one atomic,
/// and then each thread takes exactly as many as it requested.
template <typename T> struct kerf_slots {
  kerf_partial<kerf_sum, T> requested;
  threadgroup T *next;
  uint index;
};
template <typename T> kerf_slots<T> kerf_begin_slots(threadgroup T *scratch, uint index) {
  return {{nullptr, 0}, scratch, index};
}

template <typename T, typename Pointer, typename U>
void kerf_request_slots(thread kerf_slots<T> &slots, Pointer counter, U count) {
  kerf_accumulate(slots.requested, counter, count);
}

/// The whole threadgroup calls this.
template <typename T> void kerf_reserve_slots(thread kerf_slots<T> &slots) {
  if (kerf_join_block(slots.requested, slots.next, slots.index))
    *slots.next = kerf_sum::apply(slots.requested.place, *slots.next);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  slots.requested.place = nullptr;
}

template <typename T, typename Pointer, typename U>
T kerf_take_slots(kerf_slots<T> slots, Pointer, U count) {
  return kerf_sum::apply(slots.next, T(count));
}

// end of helpers
