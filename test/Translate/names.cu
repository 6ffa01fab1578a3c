// The author's names and comments stay, but for names that MSL reserves.
// RUN: %differential %s --grid=1 --block=4 kernel=zeros:4 half=3
// RUN: kerf %s --to=msl | grep -v '^//' | FileCheck %s

#define SCALE 2.5f
constexpr int kOffset = 0x10;

__device__ float length(float thread) { return fabsf(thread); }

__global__ void mix(float *kernel, int half) {
  // The distance from the middle.
  float min = length(float(half) - threadIdx.x);
  kernel[threadIdx.x] = fminf(min, 2.0f) * (SCALE + kOffset); // scaled
}

// CHECK:      constant float SCALE = 2.5f;
// CHECK:      constant int kOffset = 0x10;
// CHECK:      float length_(float thread_)
// CHECK:      host_name("mix")
// CHECK:      // The distance from the middle.
// CHECK-NEXT: float min_2 = length_(float(half_) - threadIdx.x);
// CHECK-NEXT: kernel_[threadIdx.x] = min(min_2, 2.0f) * (SCALE + kOffset); // scaled
