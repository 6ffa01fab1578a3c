// MSL's thread indices in CUDA. `threads` is the exact size of the grid, so that, as under
// dispatchThreads, the blocks at its far edges can be ragged.

// helper: kerf_outside
/// Whether this thread is beyond the grid that was asked for.
static __device__ inline bool kerf_outside(uint3 threads) {
  return blockIdx.x * blockDim.x + threadIdx.x >= threads.x ||
         blockIdx.y * blockDim.y + threadIdx.y >= threads.y ||
         blockIdx.z * blockDim.z + threadIdx.z >= threads.z;
}

// helper: kerf_index_in_block
static __device__ inline unsigned kerf_index_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// helper: kerf_block_warps
static __device__ inline unsigned kerf_block_warps() {
  return (blockDim.x * blockDim.y * blockDim.z + 31) / 32;
}

// helper: kerf_group_size
/// The size of this block, which is smaller at a ragged edge.
static __device__ inline uint3 kerf_group_size(uint3 threads) {
  auto extent = [](unsigned all, unsigned block, unsigned size) {
    return block * size < all ? min(size, all - block * size) : 0;
  };
  return {extent(threads.x, blockIdx.x, blockDim.x), extent(threads.y, blockIdx.y, blockDim.y),
          extent(threads.z, blockIdx.z, blockDim.z)};
}

// helper: kerf_index_in_group; needs: kerf_group_size
static __device__ inline unsigned kerf_index_in_group(uint3 threads) {
  uint3 size = kerf_group_size(threads);
  return threadIdx.x + size.x * (threadIdx.y + size.y * threadIdx.z);
}

// helper: kerf_group_warps; needs: kerf_group_size
static __device__ inline unsigned kerf_group_warps(uint3 threads) {
  uint3 size = kerf_group_size(threads);
  return (size.x * size.y * size.z + 31) / 32;
}

// helper: kerf_spare_thread kerf_packed_thread; needs: kerf_group_size kerf_index_in_block
/// A ragged block uses its first threads, so that its warps have no gaps. The rest are spare.
static __device__ inline bool kerf_spare_thread(uint3 threads) {
  uint3 size = kerf_group_size(threads);
  return kerf_index_in_block() >= size.x * size.y * size.z;
}
static __device__ inline uint3 kerf_packed_thread(uint3 threads) {
  uint3 size = kerf_group_size(threads);
  if (size.x == blockDim.x && size.y == blockDim.y)
    return {threadIdx.x, threadIdx.y, threadIdx.z};
  unsigned index = kerf_index_in_block();
  return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

// end of helpers
