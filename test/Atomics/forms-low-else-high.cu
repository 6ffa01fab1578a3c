// A maximum in the `else` of a minimum is reached only by the threads that did not win the minimum.
// RUN: %differential %s --grid=1 --block=8 x=[4,-9,7,-2,11,0,-13,5] low=[0] high=[0]

__global__ void range(const float *x, float *low, float *high) {
  float v = x[threadIdx.x];
  if (v < *low)
    *low = v;
  else if (v > *high)
    *high = v;
}
