// Finds pairs of accesses that nothing orders, however the threads happened to interleave. Each
// word of memory keeps a short list of the accesses that later ones could still race with.

#ifndef KERF_LIB_RUNNER_RACEDETECTOR_H
#define KERF_LIB_RUNNER_RACEDETECTOR_H

#include "Memory.h"
#include "Site.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <array>

namespace kerf::runner {

constexpr unsigned warpSize = 32;

/// Advances at each synchronisation. An access is stamped with the time when it was made.
using Time = uint32_t;

/// A thread's block in the launch and its place in that block, both counted with x fastest.
struct ThreadId {
  uint32_t block = 0;
  uint16_t index = 0;

  bool operator==(const ThreadId &) const = default;
  unsigned lane() const { return index % warpSize; }
  unsigned warp() const { return index / warpSize; }
};

/// What the threads of a running block know to have happened.
struct BlockOrder {
  /// The last barrier that covered device memory, and shared memory.
  Time deviceBarrier = 0;
  Time sharedBarrier = 0;
  /// The last atomic of any thread, and the last that a barrier has since made known to all.
  Time atomic = 0;
  Time atomicBeforeBarrier = 0;

  struct Thread {
    Time atomic = 0;
    bool hasFenced = false;
  };
  std::vector<Thread> threads;
  /// For each thread, when it last synchronised with each lane. Empty until some lanes do.
  std::vector<std::array<Time, warpSize>> lanes;
};

struct Access {
  ThreadId thread;
  uint32_t site = 0;
  AccessKind kind = AccessKind::Read;
};

class RaceDetector {
public:
  using Report = llvm::function_ref<void(const Access &earlier, uint64_t offset)>;

  struct Target {
    Storage &storage;
    Space space;
    uint64_t offset;
    uint64_t size;
    /// For a write, which has already been made: the bytes that it replaced.
    const char *before = nullptr;
    bool preservesBytes = false;
  };

  void record(Access access, const Target &target, BlockOrder &order, Report report);
  void barrier(BlockOrder &order, bool coversDevice, bool coversShared);
  void synchronizeLanes(BlockOrder &order, unsigned warp, uint32_t lanes);
  void fence(ThreadId thread, BlockOrder &order);
  /// Recycles the lists of memory that is gone.
  void forget(Storage &storage);

private:
  struct Entry {
    Access access;
    Time time;
    uint32_t next;
    uint8_t bytes;
  };

  void recordWord(Entry entry, uint8_t changed, uint32_t &head, Space space,
                  const BlockOrder &order, llvm::function_ref<void(const Entry &)> report);
  bool happensBefore(const Entry &earlier, ThreadId thread, Space space,
                     const BlockOrder &order) const;
  void release(uint32_t &link);

  Time now = 1;
  /// Entry 0 ends a list.
  std::vector<Entry> entries{1};
  uint32_t freeEntries = 0;
  /// What fences have published: the accesses of a thread, or of a block, before a time.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, Time> publishedByThread;
  llvm::DenseMap<uint32_t, Time> publishedByBlock;
};

} // namespace kerf::runner

#endif // KERF_LIB_RUNNER_RACEDETECTOR_H
