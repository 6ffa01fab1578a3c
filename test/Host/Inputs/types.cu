// Types and names that the dialect alone does not spell.
#include <cstdint>

enum class Mode { Plain, Twice };
template <typename T> struct Pair { T first, second; };
struct Ragged {
  int count;
  float **rows;
};

namespace math {
template <typename T> __global__ void sum(const T *values, int count, T *total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    *total += values[i];
}
inline const void *instance() { return (const void *)sum<float>; }
} // namespace math

static __global__ void mixed(int64_t **rows, Mode mode, Pair<char> pair, float4 scale) {
  rows[blockIdx.x][threadIdx.x] = (mode == Mode::Twice ? 2 : 1) * pair.second * scale.w;
}

__global__ void check(Ragged data, float *out) { out[threadIdx.x] = data.rows[threadIdx.x][0]; }
__global__ void check(int *out, int) { out[threadIdx.x] = 1; }

__global__ void roomy(int *out) {
  extern __shared__ int staged[];
  staged[20000 + threadIdx.x] = 7;
  out[threadIdx.x] = staged[20000 + threadIdx.x];
}
