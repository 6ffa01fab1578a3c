#include "Memory.h"
#include "llvm/Support/MathExtras.h"

namespace kerf::runner {

Address Memory::allocate(std::string name, Space space, Bytes contents, uint64_t elementSize) {
  uint64_t size = contents.size();
  contents.resize(llvm::alignTo(size, wordSize));
  allocations.push_back({.name = std::move(name),
                         .space = space,
                         .size = size,
                         .elementSize = std::max<uint64_t>(elementSize, 1),
                         .storage = {.bytes = std::move(contents)}});
  return addressOf(allocations.size() - 1);
}

std::string Memory::describe(Address address) {
  const Allocation &allocation = *find(address);
  int64_t index = llvm::divideFloorSigned(offsetOf(address), int64_t(allocation.elementSize));
  return allocation.name + "[" + std::to_string(index) + "]";
}

} // namespace kerf::runner
