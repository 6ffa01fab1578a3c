#include "RaceDetector.h"
#include "llvm/ADT/bit.h"
#include <optional>

namespace kerf::runner {
namespace {

bool contains(uint8_t outer, uint8_t inner) { return (inner & ~outer) == 0; }

} // namespace

bool RaceDetector::happensBefore(const Entry &earlier, ThreadId thread, Space space,
                                 const BlockOrder &order) const {
  ThreadId other = earlier.access.thread;
  if (other.block == thread.block) {
    if (other.index == thread.index ||
        earlier.time < (space == Space::Shared ? order.sharedBarrier : order.deviceBarrier))
      return true;
    if (other.warp() == thread.warp() && !order.lanes.empty() &&
        earlier.time < order.lanes[thread.index][other.lane()])
      return true;
  }
  // A fence after the access and an atomic here after that are taken for a signal. Whether both
  // used the same flag is not checked, which can hide a race but cannot invent one.
  if (publishedByThread.empty() ||
      earlier.time >= std::max(order.threads[thread.index].atomic, order.atomicBeforeBarrier))
    return false;
  return earlier.time < std::max(publishedByThread.lookup({other.block, other.index}),
                                 publishedByBlock.lookup(other.block));
}

void RaceDetector::release(uint32_t &link) {
  uint32_t index = link;
  link = entries[index].next;
  entries[index].next = std::exchange(freeEntries, index);
}

void RaceDetector::recordWord(Entry entry, uint8_t changed, uint32_t &head, Space space,
                              const BlockOrder &order,
                              llvm::function_ref<void(const Entry &)> report) {
  AccessKind kind = entry.access.kind;
  auto conflictsWith = [&](const Entry &earlier) {
    AccessKind other = earlier.access.kind;
    uint8_t common = earlier.bytes & entry.bytes;
    if (!common || (!writes(kind) && !writes(other)) || (isAtomic(kind) && isAtomic(other)))
      return false;
    if (kind == AccessKind::Write && other == AccessKind::Write)
      return (changed & common) != 0;
    // An atomic on a word reads the neighbours of the byte that it is after, but does not use them.
    if (kind == AccessKind::AtomicRead)
      return contains(earlier.bytes, entry.bytes);
    return other != AccessKind::AtomicRead || contains(entry.bytes, earlier.bytes);
  };

  // Whoever races with this access also races with one of two like it in this block, or with one of
  // two in different blocks. So then it need not be kept.
  unsigned alikeInBlock = 0;
  std::optional<uint32_t> otherBlock;
  bool redundant = false;
  for (uint32_t *link = &head; *link;) {
    Entry &earlier = entries[*link];
    bool alike = earlier.access.kind == kind;
    if (!happensBefore(earlier, entry.access.thread, space, order)) {
      if (conflictsWith(earlier))
        report(earlier);
      if (uint32_t block = earlier.access.thread.block;
          alike && contains(earlier.bytes, entry.bytes)) {
        if (block == entry.access.thread.block)
          redundant |= ++alikeInBlock == 2;
        else
          redundant |= std::exchange(otherBlock, block).value_or(block) != block;
      }
    } else if (alike && contains(entry.bytes, earlier.bytes)) {
      release(*link);
      continue;
    }
    link = &earlier.next;
  }
  if (redundant)
    return;
  entry.next = head;
  if (freeEntries) {
    head = std::exchange(freeEntries, entries[freeEntries].next);
    entries[head] = entry;
  } else {
    head = entries.size();
    entries.push_back(entry);
  }
}

void RaceDetector::record(Access access, const Target &target, BlockOrder &order, Report report) {
  constexpr unsigned wordSize = Memory::wordSize;
  std::vector<uint32_t> &history = target.storage.history;
  if (history.empty())
    history.resize(target.storage.bytes.size() / wordSize);
  if (isAtomic(access.kind))
    order.atomic = order.threads[access.thread.index].atomic = now;

  for (uint64_t at = target.offset, end = at + target.size; at < end;) {
    uint64_t first = at;
    Entry entry = {.access = access, .time = now};
    uint8_t changed = 0;
    do {
      uint8_t bit = 1 << at % wordSize;
      entry.bytes |= bit;
      if (target.before && target.before[at - target.offset] != target.storage.bytes[at])
        changed |= bit;
      ++at;
    } while (at < end && at % wordSize);
    if (target.preservesBytes && changed)
      entry.bytes = changed;
    else if (target.preservesBytes)
      entry.access.kind = AccessKind::AtomicRead;
    recordWord(entry, changed, history[first / wordSize], target.space, order,
               [&](const Entry &earlier) { report(earlier.access, first); });
  }
}

void RaceDetector::barrier(BlockOrder &order, bool coversDevice, bool coversShared) {
  ++now;
  if (coversDevice)
    order.deviceBarrier = now;
  if (coversShared)
    order.sharedBarrier = now;
  order.atomicBeforeBarrier = order.atomic;
}

void RaceDetector::synchronizeLanes(BlockOrder &order, unsigned warp, uint32_t lanes) {
  ++now;
  order.lanes.resize(order.threads.size());
  auto forEachLane = [&](auto visit) {
    for (uint32_t rest = lanes; rest; rest &= rest - 1)
      visit(llvm::countr_zero(rest), order.lanes[warp * warpSize + llvm::countr_zero(rest)]);
  };
  std::array<Time, warpSize> pooled = {};
  forEachLane([&](unsigned lane, const std::array<Time, warpSize> &known) {
    for (unsigned other = 0; other < warpSize; ++other)
      pooled[other] = std::max(pooled[other], known[other]);
    pooled[lane] = now;
  });
  forEachLane([&](unsigned, std::array<Time, warpSize> &known) { known = pooled; });
}

void RaceDetector::fence(ThreadId thread, BlockOrder &order) {
  publishedByThread[{thread.block, thread.index}] = ++now;
  publishedByBlock[thread.block] = order.deviceBarrier;
  order.threads[thread.index].hasFenced = true;
}

void RaceDetector::forget(Storage &storage) {
  for (uint32_t &head : storage.history)
    while (head)
      release(head);
}

} // namespace kerf::runner
