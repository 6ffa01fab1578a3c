// The machine's threads: which runs next, and when those that wait for each other go on.

#include "Machine.h"
#include "llvm/ADT/bit.h"
// The public fiber class ends an unfinished fiber by throwing, and kerf has no exceptions.
#include <boost/context/detail/fcontext.hpp>
#include <cstring>

using namespace llvm;
namespace context = boost::context::detail;

namespace kerf::runner {
namespace {

/// Enough blocks for updates to collide between them, and for one to wait on another.
constexpr uint64_t residentThreads = 1024;
constexpr uint64_t fewestResidentBlocks = 2;

/// What a lane gets from one that did not take part: a large negative number as an int or a float.
constexpr uint64_t absentLane = 0xdeadbeefdeadbeef;

uint64_t volume(Extent extent) { return uint64_t(extent[0]) * extent[1] * extent[2]; }

template <typename Visit> void forEachLane(uint32_t lanes, Visit visit) {
  for (; lanes; lanes &= lanes - 1)
    visit(countr_zero(lanes));
}

} // namespace

struct Machine::Fiber {
  static void main(context::transfer_t from) {
    Machine &machine = *active;
    machine.scheduler = from.fctx;
    // The frame lies at the bottom of the stack, which `step` keeps calls well away from.
    const Launch &launch = machine.launch;
    char *frame = machine.current->stack;
    std::memcpy(frame, launch.frame.data(), launch.frame.size());
    if (launch.completeFrame)
      launch.completeFrame(frame, coordinates);
    launch.entry(frame);
    machine.suspend(State::Exited);
  }
};

Machine::Machine(const Launch &launch, ArrayRef<Site> sites, Memory &memory, raw_ostream &log)
    : memory(memory), log(log), launch(launch), sites(sites), random(launch.seed) {
  active = this;
}

Machine::~Machine() { active = nullptr; }

Coordinates Machine::coordinatesOf(uint32_t block) const {
  const Geometry &geometry = launch.geometry;
  Coordinates result = {.blockDim = geometry.block, .gridDim = geometry.grid};
  for (unsigned axis = 0; axis < 3; ++axis) {
    result.blockIdx[axis] = block % geometry.grid[axis];
    block /= geometry.grid[axis];
    result.actualBlock[axis] =
        std::min(geometry.block[axis],
                 geometry.threads[axis] - result.blockIdx[axis] * geometry.block[axis]);
  }
  return result;
}

void Machine::startBlock(Block &block) {
  for (auto &[number, storage] : block.shared) {
    detector.forget(storage);
    storage.bytes.clear();
  }
  if (nextBlock == volume(launch.geometry.grid))
    return;
  uint32_t number = nextBlock++;
  block.coordinates = coordinatesOf(number);
  auto [width, height, depth] = block.coordinates.actualBlock;
  block.live = width * height * depth;
  block.threads.resize(block.live);
  block.warps.assign(divideCeil(block.live, warpSize), {});
  block.order = {};
  block.order.threads.resize(block.live);
  for (uint32_t index = 0; index < block.live; ++index) {
    Thread &thread = block.threads[index];
    thread.block = &block;
    thread.id = {number, uint16_t(index)};
    thread.threadIdx = {index % width, index / width % height, index / width / height};
    thread.context = nullptr;
    thread.locals.clear();
    block.warps[thread.id.warp()].live |= 1u << thread.id.lane();
    wake(thread, 0);
  }
}

Machine::Outcome Machine::run() {
  uint64_t wanted = std::max(residentThreads / volume(launch.geometry.block), fewestResidentBlocks);
  resident.resize(launch.serial ? 1 : std::min(wanted, volume(launch.geometry.grid)));
  for (Block &block : resident)
    startBlock(block);
  while (!runnable.empty() && outcome != Outcome::Stopped) {
    if (!launch.serial)
      std::swap(runnable.front(), runnable[random() % runnable.size()]);
    Thread &thread = *runnable.front();
    runnable.pop_front();
    resume(thread);
    if (outcome != Outcome::Stopped)
      settle(thread);
  }
  if (outcome != Outcome::Stopped)
    reportDeadlock();
  return outcome;
}

void Machine::resume(Thread &thread) {
  if (!thread.context) {
    if (freeStacks.empty())
      freeStacks.push_back(stacks.emplace_back(new char[launch.stackBytes]).get());
    thread.stack = freeStacks.back();
    freeStacks.pop_back();
    thread.context =
        context::make_fcontext(thread.stack + launch.stackBytes, launch.stackBytes, Fiber::main);
  }
  current = &thread;
  coordinates = thread.block->coordinates;
  coordinates.threadIdx = thread.threadIdx;
  coordinates.index = thread.id.index;
  // Mostly short turns, to split updates; now and then a long one, to let a thread run ahead.
  uint64_t dice = random();
  turn = dice % 8 ? dice / 8 % 3 : dice / 8 % 64;
  thread.context = context::jump_fcontext(thread.context, nullptr).fctx;
}

void Machine::suspend(State state) {
  current->state = state;
  scheduler = context::jump_fcontext(scheduler, nullptr).fctx;
}

void Machine::maybeSwitch() {
  if (turn-- == 0)
    suspend(State::Runnable);
}

void Machine::wake(Thread &thread, uint32_t result) {
  thread.state = State::Runnable;
  thread.mask = result;
  runnable.push_back(&thread);
}

void Machine::setPosition(uint32_t level, uint32_t order, uint32_t iteration) {
  current->position.resize(level);
  current->position.emplace_back(order, iteration);
}

uint32_t Machine::barrier(bool vote, bool coversDevice, bool coversShared) {
  Block &block = *current->block;
  block.votes += vote;
  block.coversDevice = coversDevice;
  block.coversShared = coversShared;
  suspend(State::AtBarrier);
  return current->mask;
}

uint32_t Machine::meet(uint32_t mask, uint64_t value, bool ordersMemory) {
  if (mask && !(mask >> current->id.lane() & 1))
    fail("the mask of a warp function leaves out the calling lane", "warp-mask");
  current->mask = mask;
  current->value = value;
  current->ordersMemory = ordersMemory;
  suspend(State::AtMeeting);
  return current->mask;
}

/// Deals with a thread that has just stopped, and with those that waited for it.
void Machine::settle(Thread &thread) {
  Block &block = *thread.block;
  Warp &warp = block.warps[thread.id.warp()];
  uint32_t lane = 1u << thread.id.lane();
  switch (thread.state) {
  case State::Runnable:
    return runnable.push_back(&thread);
  case State::AtMeeting:
    warp.meeting |= lane;
    break;
  case State::AtBarrier:
    warp.atBarrier |= lane;
    ++block.waiting;
    break;
  case State::Exited:
    warp.live &= ~lane;
    --block.live;
    freeStacks.push_back(thread.stack);
    break;
  }
  settleWarp(block, thread.id.warp());
  if (block.live == 0)
    startBlock(block);
  else if (block.waiting == block.live)
    completeBarrier(block);
}

void Machine::settleWarp(Block &block, unsigned number) {
  Warp &warp = block.warps[number];
  Thread *threads = &block.threads[number * warpSize];
  auto meetingWhere = [&](auto matches) {
    uint32_t lanes = 0;
    forEachLane(warp.meeting, [&](unsigned lane) { lanes |= matches(threads[lane]) << lane; });
    return lanes;
  };

  // A meeting with a mask is complete when all of the mask that has not exited is there.
  forEachLane(warp.meeting, [&](unsigned lane) {
    uint32_t mask = threads[lane].mask, expected = mask & warp.live;
    if (mask && (warp.meeting >> lane & 1) && (expected & ~warp.meeting) == 0 &&
        expected == meetingWhere([&](const Thread &other) { return other.mask == mask; }))
      completeMeeting(block, number, expected);
  });

  // One without a mask waits until no lane can move. Then the lanes that are furthest behind go on,
  // as they would in lockstep, and so catch up with the others wherever paths join.
  if (warp.live != (warp.meeting | warp.atBarrier))
    return;
  const Thread *hindmost = nullptr;
  forEachLane(warp.meeting, [&](unsigned lane) {
    if (!threads[lane].mask && (!hindmost || threads[lane].position < hindmost->position))
      hindmost = &threads[lane];
  });
  if (hindmost)
    completeMeeting(block, number, meetingWhere([&](const Thread &other) {
                      return !other.mask && other.position == hindmost->position;
                    }));
}

void Machine::completeMeeting(Block &block, unsigned number, uint32_t lanes) {
  Thread *threads = &block.threads[number * warpSize];
  std::array<uint64_t, warpSize> values;
  values.fill(absentLane);
  forEachLane(lanes, [&](unsigned lane) { values[lane] = threads[lane].value; });
  if (threads[countr_zero(lanes)].ordersMemory)
    detector.synchronizeLanes(block.order, number, lanes);
  block.warps[number].meeting &= ~lanes;
  forEachLane(lanes, [&](unsigned lane) {
    threads[lane].received = values;
    wake(threads[lane], lanes);
  });
}

void Machine::completeBarrier(Block &block) {
  const Thread *first = nullptr;
  for (Thread &thread : block.threads) {
    if (thread.state != State::AtBarrier)
      continue;
    first = first ? first : &thread;
    if (thread.position != first->position) {
      error(first->site, "divergent barrier: " + describe(first->id) + " waits here",
            "divergent-barrier");
      note(thread.site, describe(thread.id) + " waits here" +
                            (thread.site == first->site ? ", but in another iteration" : ""));
      outcome = Outcome::Stopped;
      return;
    }
    wake(thread, block.votes);
  }
  detector.barrier(block.order, block.coversDevice, block.coversShared);
  block.waiting = block.votes = 0;
  for (Warp &warp : block.warps)
    warp.atBarrier = 0;
}

/// Only a meeting with a mask can wait for ever.
void Machine::reportDeadlock() {
  for (Block &block : resident) {
    for (const Thread &thread : block.threads) {
      if (thread.state != State::AtMeeting)
        continue;
      error(thread.site, describe(thread.id) + " waits for a lane of its mask that never comes",
            "warp-mask");
      outcome = Outcome::Stopped;
      return;
    }
  }
}

} // namespace kerf::runner
