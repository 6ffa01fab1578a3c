// The vector types and the built-in variables.

#define __CUDA_VECTORS(name, Element) \
  struct name##1 { Element x; }; \
  struct alignas(2 * sizeof(Element)) name##2 { Element x, y; }; \
  struct name##3 { Element x, y, z; }; \
  struct alignas(sizeof(Element) > 4 ? 16 : 4 * sizeof(Element)) name##4 { Element x, y, z, w; }; \
  __host__ __device__ inline name##1 make_##name##1(Element x) { return {x}; } \
  __host__ __device__ inline name##2 make_##name##2(Element x, Element y) { return {x, y}; } \
  __host__ __device__ inline name##3 make_##name##3(Element x, Element y, Element z) { return {x, y, z}; } \
  __host__ __device__ inline name##4 make_##name##4(Element x, Element y, Element z, Element w) { \
    return {x, y, z, w}; \
  }
__CUDA_VECTORS(char, signed char)
__CUDA_VECTORS(uchar, unsigned char)
__CUDA_VECTORS(short, short)
__CUDA_VECTORS(ushort, unsigned short)
__CUDA_VECTORS(int, int)
__CUDA_VECTORS(uint, unsigned)
__CUDA_VECTORS(long, long)
__CUDA_VECTORS(ulong, unsigned long)
__CUDA_VECTORS(longlong, long long)
__CUDA_VECTORS(ulonglong, unsigned long long)
__CUDA_VECTORS(float, float)
__CUDA_VECTORS(double, double)

#define __CUDA_ALIGNED_VECTOR(name, Element, bytes) \
  struct alignas(bytes) name##4_##bytes##a { Element x, y, z, w; }; \
  __host__ __device__ inline name##4_##bytes##a make_##name##4_##bytes##a(Element x, Element y, Element z, Element w) { \
    return {x, y, z, w}; \
  }
#define __CUDA_ALIGNED_VECTORS(name, Element) \
  __CUDA_ALIGNED_VECTOR(name, Element, 16) __CUDA_ALIGNED_VECTOR(name, Element, 32)
__CUDA_ALIGNED_VECTORS(long, long)
__CUDA_ALIGNED_VECTORS(ulong, unsigned long)
__CUDA_ALIGNED_VECTORS(longlong, long long)
__CUDA_ALIGNED_VECTORS(ulonglong, unsigned long long)
__CUDA_ALIGNED_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
const __device__ int warpSize = 32;
