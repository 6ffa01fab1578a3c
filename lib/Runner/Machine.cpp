// The machine's checks on memory, and its reports.

#include "Machine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf::runner {
namespace {

/// One defect often shows at many pairs of places.
constexpr unsigned mostRacesReported = 10;

/// A thread that polls one address this often is waiting for another, even in a serial run.
constexpr uint32_t patience = 1000;

/// Shared memory starts out as NaNs and minus ones, so that relying on its contents shows.
constexpr char sharedFill = -1;

bool fits(Address address, uint64_t size, Address base, uint64_t extent) {
  return size <= extent && address - base <= extent - size;
}

std::string describePoint(Extent point, Extent extent) {
  if (extent[1] == 1 && extent[2] == 1)
    return std::to_string(point[0]);
  return formatv("({0:$[,]})", make_range(point.begin(), point.end() - (extent[2] == 1)));
}

} // namespace

Machine *Machine::active = nullptr;
Coordinates Machine::coordinates;

std::string Machine::describe(ThreadId thread) const {
  Coordinates block = coordinatesOf(thread.block);
  auto [width, height, depth] = block.actualBlock;
  Extent point = {thread.index % width, thread.index / width % height,
                  thread.index / width / height};
  return "thread " + describePoint(point, block.blockDim) + " of block " +
         describePoint(block.blockIdx, block.gridDim);
}

std::string Machine::describeAccess(AccessKind kind) const {
  if (kind == AccessKind::AtomicWrite)
    return "atomically updates";
  return writes(kind) ? "writes" : "reads";
}

void Machine::error(uint32_t site, const Twine &message, StringRef name) {
  log << sites[site].place << ": error: " << message << " [" << name << "]\n";
}

void Machine::note(uint32_t site, const Twine &message) {
  log << sites[site].place << ": note: " << message << "\n";
}

void Machine::fail(const Twine &message, StringRef name) {
  error(current->site, message + ", in " + describe(current->id), name);
  outcome = Outcome::Stopped;
  suspend(State::Exited);
  llvm_unreachable("a stopped launch resumes no thread");
}

void Machine::checkLocal(Address base, uint64_t extent, Address address, uint64_t size,
                         uint32_t site) {
  if (fits(address, size, base, extent))
    return;
  current->site = site;
  fail(formatv("out of bounds: {0} byte {1} of a local variable of {2} bytes",
               describeAccess(sites[site].kind), int64_t(address - base), extent),
       "out-of-bounds");
}

char *Machine::privateAccess(Address address, uint64_t size) {
  const Site &site = sites[current->site];
  bool isLocal = any_of(current->locals, [&](std::pair<Address, uint64_t> local) {
    return fits(address, size, local.first, local.second);
  });
  bool isBuiltIn = fits(address, size, reinterpret_cast<Address>(&coordinates), sizeof coordinates);
  if (isLocal || size == 0 || (isBuiltIn && !writes(site.kind)))
    return reinterpret_cast<char *>(address);
  if (fits(address, size, reinterpret_cast<Address>(current->stack), launch.stackBytes))
    fail("out of bounds: " + describeAccess(site.kind) + " outside a local variable",
         "out-of-bounds");
  constexpr Address nullPage = 1 << 20;
  fail(describeAccess(site.kind) + " through " +
           (address < nullPage ? "a null pointer" : "a pointer that points to nothing"),
       "wild-pointer");
}

void Machine::checkBounds(const Allocation &allocation, Address address, uint64_t size) {
  const Site &site = sites[current->site];
  if (allocation.unusable)
    fail(describeAccess(site.kind) + " '" + allocation.name + "', which " + allocation.unusable,
         "wild-pointer");
  uint64_t extent = isAtomic(site.kind) ? allocation.storage.bytes.size() : allocation.size;
  if (!fits(Memory::offsetOf(address), size, 0, extent))
    fail(formatv("out of bounds: {0} {1}, but '{2}' has {3} elements", describeAccess(site.kind),
                 memory.describe(address), allocation.name,
                 allocation.size / allocation.elementSize),
         "out-of-bounds");
  if (address & (site.alignment - 1))
    fail(formatv("{0} {1} as a type that must be aligned to {2} bytes", describeAccess(site.kind),
                 memory.describe(address), site.alignment),
         "misaligned");
  if (allocation.space == Space::Constant && writes(site.kind) && !launch.initializing)
    fail("writes " + memory.describe(address) + ", which is constant", "constant-write");
}

char *Machine::access(Address address, uint64_t size, uint32_t siteNumber) {
  current->site = siteNumber;
  Allocation *allocation = memory.find(address);
  if (!allocation)
    return privateAccess(address, size);
  checkBounds(*allocation, address, size);
  uint64_t offset = Memory::offsetOf(address);
  if (allocation->space == Space::Constant)
    return allocation->storage.bytes.data() + offset;

  const Site &site = sites[siteNumber];
  if (!launch.serial) {
    maybeSwitch();
  } else if (!isAtomic(site.kind) || std::exchange(polled, address) != address) {
    polls = 0;
  } else if (++polls == patience) {
    polls = 0;
    suspend(State::Runnable);
  }

  Storage *storage = &allocation->storage;
  if (allocation->space == Space::Shared) {
    storage = &current->block->shared[Memory::numberOf(address)];
    storage->bytes.resize(allocation->storage.bytes.size(), sharedFill);
  }
  char *bytes = storage->bytes.data() + offset;
  if (launch.serial)
    return bytes;
  RaceDetector::Target target = {*storage, allocation->space, offset, size};
  if (writes(site.kind)) {
    overwritten.assign(bytes, bytes + size);
    target.before = overwritten.data();
    target.preservesBytes = site.preservesBytes;
    pendingWrite.emplace(target);
    pendingAddress = address;
  } else {
    recordAccess(target, address);
  }
  return bytes;
}

void Machine::wrote() {
  if (pendingWrite)
    recordAccess(*pendingWrite, pendingAddress);
  pendingWrite.reset();
}

void Machine::recordAccess(const RaceDetector::Target &target, Address address) {
  const Site &site = sites[current->site];
  BlockOrder &order = current->block->order;
  Access access = {current->id, current->site, site.kind};
  // A volatile store after a fence is how CUDA raises a flag.
  if (site.isVolatile && writes(site.kind) && order.threads[current->id.index].hasFenced)
    access.kind = AccessKind::AtomicWrite;
  detector.record(access, target, order, [&](const Access &earlier, uint64_t offset) {
    outcome = Outcome::Raced;
    if (reportedRaces.size() == mostRacesReported ||
        !reportedRaces.insert(std::minmax(earlier.site, access.site)).second)
      return;
    error(access.site,
          "data race: " + describe(access.thread) + " " + describeAccess(access.kind) + " " +
              memory.describe(address - target.offset + offset),
          "data-race");
    note(earlier.site, describe(earlier.thread) + " " + describeAccess(earlier.kind) +
                           " it here, and nothing orders the two");
  });
}

void Machine::step(uint32_t site) {
  // Leaves room for the runtime's own calls, and for one more frame of the kernel's.
  char marker = 0;
  bool isDeep = uint64_t(&marker - current->stack) < launch.stackBytes / 2;
  if (++steps <= launch.stepLimit && !isDeep)
    return;
  current->site = site;
  if (isDeep)
    fail("the recursion is too deep", "stack-overflow");
  fail("still running after " + Twine(launch.stepLimit) + " steps (see --max-steps)", "step-limit");
}

} // namespace kerf::runner
