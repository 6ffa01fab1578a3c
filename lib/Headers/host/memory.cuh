// Arrays and jagged arrays that the host fills in place and that kernels use.

#ifndef KERF_HOST_MEMORY_1
#define KERF_HOST_MEMORY_1

#include "rows.cuh"
#include <cstdlib>
#include <cuda_runtime.h>
#include <memory>

namespace kerf::host {

inline void check(cudaError_t status, const char *what) {
  if (status == cudaSuccess)
    return;
  // The next launch must not be blamed for this.
  cudaGetLastError();
  throw Error(std::string(what) + ": " + cudaGetErrorString(status));
}

/// Pinned memory is slower to allocate and faster to copy.
enum class HostMemory { Pageable, Pinned };

/// One GPU buffer and its image on the host, at first all zeros. Asking for either side brings it
/// up to date, with one copy, if the other side may have been written since.
class Mirror {
public:
  Mirror(std::size_t bytes, HostMemory memory) : size(std::max<std::size_t>(bytes, 1)) {
    void *start = nullptr;
    check(cudaMalloc(&start, size), "allocating GPU memory");
    onDevice = {start, [](void *p) { cudaFree(p); }};
    if (memory == HostMemory::Pinned) {
      check(cudaMallocHost(&start, size + alignment), "allocating pinned memory");
      onHost = {std::memset(start, 0, size + alignment), [](void *p) { cudaFreeHost(p); }};
    } else if ((start = std::calloc(size + alignment, 1))) {
      onHost = {start, [](void *p) { std::free(p); }};
    } else {
      throw Error("allocating host memory: out of memory");
    }
  }

  char *host(bool writes) const {
    if (newer == Side::Device)
      copy(image(), onDevice.get(), cudaMemcpyDeviceToHost);
    newer = writes ? Side::Host : newer;
    return image();
  }
  char *device(bool writes) const {
    if (newer == Side::Host)
      copy(onDevice.get(), image(), cudaMemcpyHostToDevice);
    newer = writes ? Side::Device : newer;
    return static_cast<char *>(onDevice.get());
  }

private:
  enum class Side { Neither, Host, Device };
  using Owner = std::unique_ptr<void, void (*)(void *)>;
  static constexpr std::size_t alignment = 256;

  char *image() const {
    auto *start = static_cast<char *>(onHost.get());
    return start + (0 - reinterpret_cast<std::uintptr_t>(start)) % alignment;
  }
  /// Kernels on any stream may still be using the buffer, or be about to.
  void copy(void *to, const void *from, cudaMemcpyKind direction) const {
    check(cudaDeviceSynchronize(), "waiting for the GPU");
    check(cudaMemcpy(to, from, size, direction), "copying a buffer");
    check(cudaDeviceSynchronize(), "copying a buffer");
    newer = Side::Neither;
  }

  std::size_t size;
  Owner onDevice{nullptr, nullptr}, onHost{nullptr, nullptr};
  mutable Side newer = Side::Host;
};

/// A flat array. Pass `device()` to a kernel.
template <typename T> class Buffer {
public:
  explicit Buffer(std::size_t count, HostMemory memory = HostMemory::Pageable)
      : count(count), mirror(bytesFor(count), memory) {}
  static Buffer from(const std::vector<T> &elements) {
    Buffer made(elements.size());
    std::copy(elements.begin(), elements.end(), made.begin());
    return made;
  }

  std::size_t size() const { return count; }
  T *begin() { return reinterpret_cast<T *>(mirror.host(true)); }
  const T *begin() const { return reinterpret_cast<T *>(mirror.host(false)); }
  T *end() { return begin() + count; }
  const T *end() const { return begin() + count; }
  T &operator[](std::size_t index) { return begin()[index]; }
  const T &operator[](std::size_t index) const { return begin()[index]; }
  T *device() { return reinterpret_cast<T *>(mirror.device(true)); }
  const T *device() const { return reinterpret_cast<T *>(mirror.device(false)); }

private:
  static std::size_t bytesFor(std::size_t count) {
    if (count > nullRow / 2 / sizeof(T))
      throw Error("a buffer cannot have " + std::to_string(count) + " elements");
    return count * sizeof(T);
  }

  std::size_t count;
  Mirror mirror;
};

struct JaggedOptions {
  /// Each row of data starts at a multiple of this many elements.
  std::size_t rowAlignment = 1;
  HostMemory memory = HostMemory::Pageable;
};

/// What `T` with `Depth` stars would point to, in one buffer that has the kernel's layout. A view
/// or a reference that indexing gives is good until the next launch.
template <typename T, int Depth = 2, int OffsetBits = 32> class Jagged {
  static_assert(Depth >= 2 && (OffsetBits == 32 || OffsetBits == 64));

public:
  using Offset = std::conditional_t<OffsetBits == 32, unsigned, unsigned long long>;

  /// Rows of zeros. A length may be `nullRow`.
  explicit Jagged(const Lengths &lengths, JaggedOptions options = {}) : Jagged(options, {lengths}) {
    static_assert(Depth == 2, "give each level its lengths, with Jagged::ofLevels");
  }
  /// A list for each level, outermost first, with the lengths of all its rows in order.
  static Jagged ofLevels(const std::vector<Lengths> &lengths, JaggedOptions options = {}) {
    if (lengths.size() != Depth - 1)
      throw Error("these rows need " + std::to_string(Depth - 1) + " lists of lengths");
    return Jagged(options, lengths);
  }
  template <typename Nested = typename nested::Vectors<T, Depth>::type>
  static Jagged from(const Nested &source, JaggedOptions options = {}) {
    std::vector<Lengths> lengths(Depth - 1);
    nested::measure<Depth>(source, lengths);
    Jagged made(options, lengths);
    nested::fill(made.rows(), source);
    return made;
  }
  /// A null row comes back empty, unless `Nested` has a `std::optional` for it.
  template <typename Nested = typename nested::Vectors<T, Depth>::type> Nested toNested() const {
    Nested result;
    nested::read(rows(), result);
    return result;
  }

  std::size_t size() const { return layout->count(); }
  std::size_t bytes() const { return layout->bytes(); }
  Rows<T, Depth> rows() { return {layout.get(), mirror.host(true), 0, {0, size()}}; }
  Rows<const T, Depth> rows() const { return {layout.get(), mirror.host(false), 0, {0, size()}}; }
  auto operator[](std::size_t index) { return rows()[index]; }
  auto operator[](std::size_t index) const { return rows()[index]; }
  auto begin() { return rows().begin(); }
  auto begin() const { return rows().begin(); }
  auto end() { return rows().end(); }
  auto end() const { return rows().end(); }

  /// The GPU's addresses of the data and of each table, outermost first.
  T *device() { return reinterpret_cast<T *>(mirror.device(true)); }
  const T *device() const { return reinterpret_cast<T *>(mirror.device(false)); }
  Offset *deviceOffsets(int level = 0) { return table(true, level); }
  const Offset *deviceOffsets(int level = 0) const { return table(false, level); }

private:
  Jagged(JaggedOptions options, const std::vector<Lengths> &lengths)
      : layout(std::make_unique<Layout>(lengths, sizeof(T), OffsetBits, options.rowAlignment)),
        mirror(layout->bytes(), options.memory) {
    layout->writeTables(mirror.host(true));
  }
  Offset *table(bool writes, int level) const {
    return reinterpret_cast<Offset *>(mirror.device(writes) + layout->tableByte(level));
  }

  /// On the heap, so that views survive a move.
  std::unique_ptr<Layout> layout;
  Mirror mirror;
};

} // namespace kerf::host

#endif // KERF_HOST_MEMORY_1
