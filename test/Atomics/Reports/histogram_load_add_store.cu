// The bin update is spread over a load, an add and a store, and the three together must become one
// atomic add so that every reading is counted.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 readings=random:32:0:99 count=30 bins=zeros:40
#include <cuda_runtime.h>

constexpr int kBins = 40;
constexpr int kBinWidth = 25;

__global__ void bin_readings(const int *readings, int count, int *bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  const int which = readings[i] / kBinWidth;
  int before = bins[which];
  int after = before + 1;
  bins[which] = after;
}
