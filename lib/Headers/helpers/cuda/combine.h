// Combining updates in a thread, a warp and a block. `Op` is one of combine_operations.h.

#include "combine_operations.h"

// helper: kerf_thread kerf_thread_count
/// This thread's number in its block. Each 32 in a row are a warp.
__device__ inline unsigned kerf_thread() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__device__ inline unsigned kerf_thread_count() { return blockDim.x * blockDim.y * blockDim.z; }

// helper: kerf_is_crowded; needs: kerf_thread
/// Whether the launch has enough threads to repay the barriers of combining in shared memory.
__device__ inline bool kerf_is_crowded() {
  size_t threads = size_t(gridDim.x) * gridDim.y * gridDim.z * kerf_thread_count();
  // Only a small launch notices a jump, so its code is the one to lay out in a straight line.
  return __builtin_expect(threads > 2048, false);
}

// helper: kerf_is_int
/// Whether T is a 32-bit integer, for which the hardware has the most help.
template <typename T> __device__ bool kerf_is_int() { return sizeof(T) == 4 && T(0.5f) == T(0); }

// helper: kerf_find_runs kerf_join_runs kerf_leads_run; needs: kerf_thread
/// A bit for each of the `holders` among `lanes` that names the same place as the holder just
/// before it. If there are only a few it gives none, as they would not repay the shuffles.
__device__ inline unsigned kerf_find_runs(unsigned lanes, const volatile void *place,
                                          unsigned holders) {
  unsigned low = unsigned(size_t(place)), high = unsigned(size_t(place) >> 32);
  unsigned follow =
      __ballot_sync(lanes, __shfl_up_sync(lanes, low, 1) == low) & holders & holders << 1;
  if (__popc(follow) < 4)
    return 0;
  return follow & __ballot_sync(lanes, __shfl_up_sync(lanes, high, 1) == high);
}

/// Gives the first lane of each run the values of all.
template <typename Op, typename T, unsigned Size>
__device__ __forceinline__ void kerf_join_runs(unsigned lanes, unsigned follow, unsigned lane,
                                               T (&values)[Size]) {
  unsigned ends = ~(follow >> 1 >> lane), longer = follow;
#pragma unroll
  for (unsigned step = 1; step < 32 && longer; longer &= longer >> step, step *= 2) {
#pragma unroll
    for (unsigned k = 0; k < Size; ++k)
      if (T other = __shfl_down_sync(lanes, values[k], step); (ends & ((1u << step) - 1)) == 0)
        values[k] = Op::join(values[k], other);
  }
}

/// Whether this lane is left with an update, once its run has joined theirs.
template <typename Op, typename T>
__device__ bool kerf_leads_run(const volatile void *place, T (&value)[1]) {
  unsigned lanes = __activemask(), follow = kerf_find_runs(lanes, place, lanes);
  if (!follow)
    return true;
  kerf_join_runs<Op>(lanes, follow, kerf_thread() % 32, value);
  return !(follow >> kerf_thread() % 32 & 1);
}

// helper: kerf_accumulate_warp; needs: kerf_leads_run
/// Updates `*place` now. Neighbouring lanes that name one place share one atomic.
template <typename Op, typename T, typename U>
__device__ void kerf_accumulate_warp(Op, volatile T *place, U operand) {
  T value[1] = {T(operand)};
  if (kerf_leads_run<Op>(place, value))
    Op::apply((T *)place, value[0]);
}

// helper: kerf_accumulate_now
/// Updates `*place` now, unless a look at it shows that nothing would change.
template <typename Op, typename T, typename U>
__device__ void kerf_accumulate_now(Op, volatile T *place, U operand) {
  Op::apply((T *)place, T(operand));
}

// helper: kerf_add_for_all
/// The first thread adds what all would: `grid` blocks of `block` threads.
template <typename T, typename U>
__device__ void kerf_add_for_all(volatile T *place, U operand, dim3 grid, dim3 block = dim3()) {
  size_t threads = size_t(grid.x) * grid.y * grid.z * block.x * block.y * block.z;
  if (threads && !(blockIdx.x | blockIdx.y | blockIdx.z | threadIdx.x | threadIdx.y | threadIdx.z))
    atomicAdd((T *)place, T(T(operand) * threads));
}

// helper: kerf_begin kerf_partial
/// Updates that one thread has made and not yet applied. `place` is null until there is one.
template <typename Op, typename T> struct kerf_partial {
  T *place;
  T value;
};
template <typename T, typename Op> __device__ kerf_partial<Op, T> kerf_begin(Op) {
  return {nullptr, Op::template identity<T>()};
}

// helper: kerf_accumulate; needs: kerf_begin
/// Holds back an update of `*place`, which is the same place every time.
template <typename Op, typename T, typename U>
__device__ void kerf_accumulate(kerf_partial<Op, T> &part, volatile void *place, U operand) {
  part = {(T *)place, Op::join(part.value, T(operand))};
}

// helper: kerf_identity kerf_fold
template <typename T, typename Op> __device__ T kerf_identity(Op) {
  return Op::template identity<T>();
}
template <typename Op, typename T> __device__ void kerf_fold(Op, T &total, T operand) {
  total = Op::join(total, operand);
}

// helper: kerf_commit_warp; needs: kerf_begin kerf_accumulate_warp
/// Applies what this thread holds. It waits for no other thread.
template <typename Op, typename T> __device__ void kerf_commit_warp(kerf_partial<Op, T> part) {
  if (part.place)
    kerf_accumulate_warp(Op(), part.place, part.value);
}

// helper: kerf_join_block; needs: kerf_begin kerf_thread
/// Gives lane 0 what the first `count` lanes hold. The whole warp calls it.
template <typename Op, typename T>
__device__ kerf_partial<Op, T> kerf_join_warp(kerf_partial<Op, T> part, unsigned count) {
  unsigned lanes = count < 32 ? (1u << count) - 1 : ~0u, lane = kerf_thread() % 32;
  unsigned holders = __ballot_sync(lanes, part.place != nullptr);
  part.place = (T *)__shfl_sync(lanes, size_t(part.place), holders ? __ffs(holders) - 1 : 0);
  for (unsigned step = 16; step; step /= 2) {
    T other = __shfl_down_sync(lanes, part.value, step);
    if (lane + step < count)
      part.value = Op::join(part.value, other);
  }
  return part;
}

/// Gives thread 0 what the block holds for one place. The whole block calls it, and must pass a
/// barrier before it calls again.
template <typename Op, typename T>
__device__ kerf_partial<Op, T> kerf_join_block(kerf_partial<Op, T> part) {
  __shared__ kerf_partial<Op, T> warps[32];
  unsigned thread = kerf_thread(), count = kerf_thread_count(), last = (count - 1) / 32;
  part = kerf_join_warp(part, count - thread / 32 * 32);
  if (thread % 32 == 0)
    warps[thread / 32] = part;
  __syncthreads();
  return thread <= last ? kerf_join_warp(warps[thread], last + 1) : part;
}

// helper: kerf_commit_block; needs: kerf_is_crowded kerf_is_int kerf_join_block
/// Applies what the block holds for one place, with one atomic. The whole block calls it.
template <typename Op, typename T> __device__ void kerf_commit_block(kerf_partial<Op, T> part) {
  unsigned thread = kerf_thread();
  auto apply = [](kerf_partial<Op, T> joined, bool leads) {
    if (leads && joined.place)
      Op::apply(joined.place, joined.value);
  };
  if (kerf_is_crowded()) {
    apply(kerf_join_block(part), thread == 0);
    __syncthreads();
  } else if (kerf_is_int<T>()) {
    apply(part, true); // the compiler joins a warp's updates of one integer by itself
  } else {
    apply(kerf_join_warp(part, kerf_thread_count() - thread / 32 * 32), thread % 32 == 0);
  }
}

// helper: kerf_begin_table kerf_table kerf_accumulate_table kerf_commit_table; needs: kerf_bits
// kerf_is_int kerf_leads_run
/// A block's updates to a buffer of `size` elements, gathered in shared memory. Each
/// element has `Copies` there, side by side, so that lanes seldom meet in a bank.
template <typename Op, typename T, unsigned Copies = 1> struct kerf_table {
  T *shared, *base;
  unsigned size;
};

/// The whole block calls this, and later kerf_commit_table.
template <unsigned Copies = 1, typename Op, typename T, unsigned Room>
__device__ kerf_table<Op, T, Copies> kerf_begin_table(Op, T (&shared)[Room], volatile void *base,
                                                      bool wanted = true) {
  if (!wanted)
    return {shared, (T *)base, 0};
  for (unsigned i = kerf_thread(); i < Room; i += kerf_thread_count())
    shared[i] = Op::template identity<T>();
  __syncthreads();
  return {shared, (T *)base, Room / Copies};
}

template <typename Op, typename T, unsigned Copies, typename U>
__device__ void kerf_accumulate_table(kerf_table<Op, T, Copies> table, volatile void *place,
                                      U operand) {
  size_t i = (T *)place - table.base;
  unsigned copy = unsigned(i) * Copies + kerf_thread() % Copies;
  T value[1] = {T(operand)};
  if (i >= table.size)
    Op::apply((T *)place, value[0]);
  else if (kerf_is_int<T>() || kerf_leads_run<Op>(place, value)) // integers collide at no cost
    Op::apply(&table.shared[copy], value[0]);
}

/// An element that still has the identity's bits is left alone: the buffer may end before it.
template <typename Op, typename T, unsigned Copies>
__device__ void kerf_commit_table(kerf_table<Op, T, Copies> table) {
  if (table.size == 0)
    return;
  __syncthreads();
  for (unsigned i = kerf_thread(); i < table.size; i += kerf_thread_count()) {
    T identity = Op::template identity<T>(), value = identity;
    bool touched = false;
    for (unsigned copy = 0; copy < Copies; ++copy) {
      T part = table.shared[i * Copies + (i + copy) % Copies];
      touched |= kerf_pun<kerf_bits<T>>(part) != kerf_pun<kerf_bits<T>>(identity);
      value = Op::join(value, part);
    }
    if (touched)
      Op::apply(&table.base[i], value);
  }
}

// helper: kerf_begin_slots kerf_slots kerf_request_slots kerf_reserve_slots kerf_take_slots; needs:
// kerf_sum kerf_accumulate kerf_join_block
/// Slots from a counter. Threads request them, the block reserves them all with one atomic, and
/// then each thread takes exactly as many as it requested.
template <typename T> struct kerf_slots {
  kerf_partial<kerf_sum, T> requested;
  T *next;
  bool wanted;
};
template <typename T> __device__ kerf_slots<T> kerf_begin_slots(T (&next)[1], bool wanted = true) {
  return {{}, next, wanted};
}

template <typename T, typename U>
__device__ void kerf_request_slots(kerf_slots<T> &slots, volatile void *counter, U count) {
  kerf_accumulate(slots.requested, counter, count);
}

/// The whole block calls this.
template <typename T> __device__ void kerf_reserve_slots(kerf_slots<T> &slots) {
  if (!slots.wanted)
    return;
  kerf_partial<kerf_sum, T> all = kerf_join_block(slots.requested);
  if (kerf_thread() == 0 && all.place)
    *slots.next = kerf_sum::apply(all.place, all.value);
  __syncthreads();
  slots.requested = {};
}

template <typename T, typename U>
__device__ T kerf_take_slots(kerf_slots<T> slots, volatile void *counter, U count) {
  return slots.wanted ? kerf_sum::apply(slots.next, T(count))
                      : kerf_sum::apply((T *)counter, T(count));
}

// end of helpers
