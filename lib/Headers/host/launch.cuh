// The sizes of a launch, and what is checked before it.

#ifndef KERF_HOST_LAUNCH_1
#define KERF_HOST_LAUNCH_1

#include "memory.cuh"
#include <tuple>

namespace kerf::host {

/// The launch of a kernel that was written in CUDA, as between `<<<` and `>>>`.
struct Blocks {
  dim3 grid, block;
  std::size_t shared = 0;
  cudaStream_t stream = nullptr;
};

/// The launch of a kernel that was written in MSL: exactly `threads`, as with `dispatchThreads`.
struct Threads {
  dim3 threads, block;
  cudaStream_t stream = nullptr;
};

namespace detail {

inline Blocks covering(const Threads &launch) {
  auto count = [](unsigned threads, unsigned block) {
    if (block == 0)
      throw Error("a block needs at least one thread along each axis");
    return threads / block + (threads % block != 0);
  };
  dim3 all = launch.threads, block = launch.block;
  return {{count(all.x, block.x), count(all.y, block.y), count(all.z, block.z)},
          block,
          0,
          launch.stream};
}

inline bool isEmpty(const Blocks &launch) {
  return launch.grid.x == 0 || launch.grid.y == 0 || launch.grid.z == 0;
}

/// Holds a launch to what kerf took for granted. An extent of 0 is free.
inline void require(const char *kernel, const char *what, dim3 given, dim3 exactly, dim3 atMost) {
  const unsigned axes[3][3] = {{given.x, exactly.x, atMost.x},
                               {given.y, exactly.y, atMost.y},
                               {given.z, exactly.z, atMost.z}};
  for (int axis = 0; axis < 3; ++axis) {
    auto [extent, exact, most] = axes[axis];
    if (exact ? extent != exact : most && extent > most)
      throw Error(std::string(kernel) + " was compiled for a " + what + " of " +
                  (exact ? "" : "at most ") + std::to_string(exact ? exact : most) + " along " +
                  "xyz"[axis] + ", not " + std::to_string(extent));
  }
}

/// Adds a threadgroup argument to the dynamic shared memory, and returns where it starts.
inline unsigned share(Blocks &launch, std::size_t bytes) {
  if (bytes > 1U << 30)
    throw Error("there cannot be " + std::to_string(bytes) + " bytes of shared memory");
  std::size_t start = launch.shared;
  launch.shared += (bytes + 15) / 16 * 16;
  return static_cast<unsigned>(start);
}

/// A kernel must ask for more than 48 KiB of shared memory.
template <typename Kernel>
void allowShared(Kernel *kernel, std::size_t fixed, std::size_t dynamic) {
  if (fixed + dynamic > 48 * 1024)
    check(cudaFuncSetAttribute(reinterpret_cast<const void *>(kernel),
                               cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(std::min<std::size_t>(dynamic, 1U << 30))),
          "asking for shared memory");
}

template <typename T> void setConstant(const T &symbol, const T &value, cudaStream_t stream) {
  check(cudaMemcpyToSymbolAsync(static_cast<const void *>(&symbol), &value, sizeof value, 0,
                                cudaMemcpyHostToDevice, stream),
        "setting a function constant");
}

template <typename Kernel> struct Signature;
template <typename... Types> struct Signature<void(Types...)> {
  using Parameters = std::tuple<Types...>;
};
template <typename... Types>
struct Signature<void(Types...) noexcept> : Signature<void(Types...)> {};

} // namespace detail

/// The type of a kernel's parameter, and of what it points to.
template <typename Kernel, int Position>
using Parameter = std::tuple_element_t<Position, typename detail::Signature<Kernel>::Parameters>;
template <typename Kernel, int Position>
using Element = std::remove_cv_t<std::remove_pointer_t<Parameter<Kernel, Position>>>;

} // namespace kerf::host

#endif // KERF_HOST_LAUNCH_1
