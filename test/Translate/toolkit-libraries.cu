// A file that includes the toolkit's libraries keeps the prelude, so it translates and runs.
// REQUIRES: nvcc
// RUN: %differential %s --grid=1 --block=2 x=[1.5,2.5] out=zeros:2
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

struct Context {
  CUdeviceptr pool;
  cudaLaunchConfig_t launch;
};

__global__ void k(const __half *x, float *out) {
  __half_raw bits = x[threadIdx.x];
  bits.x ^= 0x8000;
  cuFloatComplex z = make_cuFloatComplex(__half2float(bits), 2);
  out[threadIdx.x] = __float2int_rn(cuCrealf(cuCmulf(z, z))) + __low2float(__half2half2(x[0]));
}
