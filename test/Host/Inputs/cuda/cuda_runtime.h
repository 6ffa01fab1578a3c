// As much of CUDA's runtime as the containers use, with the heap as the GPU. It counts its calls.

#pragma once

#include <cstdlib>
#include <cstring>

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

inline int allocations, copies[2];

inline cudaError_t cudaMalloc(void **start, size_t bytes) {
  if (bytes > 1 << 20)
    return cudaErrorMemoryAllocation;
  ++allocations;
  *start = memset(malloc(bytes), 0x55, bytes);
  return cudaSuccess;
}
inline cudaError_t cudaFree(void *start) {
  --allocations;
  free(start);
  return cudaSuccess;
}
inline cudaError_t cudaMallocHost(void **start, size_t bytes) { return cudaMalloc(start, bytes); }
inline cudaError_t cudaFreeHost(void *start) { return cudaFree(start); }
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind direction) {
  ++copies[direction];
  memcpy(to, from, bytes);
  return cudaSuccess;
}
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char *cudaGetErrorString(cudaError_t) { return "out of memory"; }
