// kernels.cu in MSL. They rely on dispatchThreads in place of a bounds check.

#include <metal_stdlib>
using namespace metal;

kernel void sum_msl(device const float *x, device float *total,
                    uint i [[thread_position_in_grid]]) {
  *total += x[i];
}

kernel void dot_msl(device const float *x, device const float *y, device float *total,
                    uint i [[thread_position_in_grid]]) {
  *total += x[i] * y[i];
}

kernel void maximum_msl(device const float *x, device float *best,
                        uint i [[thread_position_in_grid]]) {
  if (x[i] > *best)
    *best = x[i];
}

kernel void count_if_msl(device const float *x, device int *count,
                         uint i [[thread_position_in_grid]]) {
  if (x[i] > 0)
    ++*count;
}

kernel void moments_msl(device const float *x, device float *sums,
                        uint i [[thread_position_in_grid]]) {
  float v = x[i];
  sums[0] += v;
  sums[1] += v * v;
}

kernel void histogram_msl(device const int *key, device int *bins,
                          uint i [[thread_position_in_grid]]) {
  bins[key[i]]++;
}

kernel void byte_histogram_msl(device const uchar *bytes, device int *bins,
                               uint i [[thread_position_in_grid]]) {
  bins[bytes[i]]++;
}

kernel void image_histogram_msl(device const uchar *pixels, device int *bins, constant uint &width,
                                uint2 at [[thread_position_in_grid]]) {
  bins[pixels[at.y * width + at.x]]++;
}

kernel void append_msl(device const float *x, device float *out, device int *count,
                       uint i [[thread_position_in_grid]]) {
  if (x[i] > 0)
    out[(*count)++] = x[i];
}

kernel void scatter_msl(device const int *key, device const float *x, device float *out,
                        uint i [[thread_position_in_grid]]) {
  out[key[i]] += x[i];
}

kernel void kmeans_msl(device const int *label, device const float *points, device float *sums,
                       device int *members, constant int &dims,
                       uint i [[thread_position_in_grid]]) {
  int cluster = label[i];
  for (int d = 0; d < dims; ++d)
    sums[cluster * dims + d] += points[i * dims + d];
  members[cluster]++;
}

kernel void divergent_msl(device const int *key, device int *bins, device int *rounds,
                          uint i [[thread_position_in_grid]]) {
  for (int rest = key[i]; rest > 0; rest /= 3) {
    if (rest % 7 == 0)
      return;
    ++*rounds;
  }
  bins[key[i]]++;
}
