// fmin drops a NaN, a guarded store keeps one, and a loop on a stored NaN ends.
// RUN: kerf -O0 %s -o %t.cu && kerf-run %t.cu --seed=1 --grid=1 --block=8 p=zeros:4 nan=zeros:4 | FileCheck %s
// RUN: kerf %s -o %t.metal && kerf-run %t.metal --seed=1 --grid=1 --block=8 p=zeros:4 nan=zeros:4 | FileCheck %s
// CHECK: "p": [-3, {{.*}}, -1], "nan": [0, 1, 1, 0]

__global__ void k(float *p, int *nan) {
  const float notANumber = __int_as_float(0x7fc00000);
  unsigned i = threadIdx.x;
  if (i < 4)
    p[i] = i == 3 ? -8.0f : notANumber;
  __syncthreads();
  float x = i % 2 ? notANumber : -0.5f * i;
  p[0] = fminf(p[0], x);
  if (x < p[1])
    p[1] = x;
  p[2] *= 2.0f;
  p[3] = fmaxf(p[3], x - 1);
  __syncthreads();
  if (i < 4)
    nan[i] = p[i] != p[i];
}
