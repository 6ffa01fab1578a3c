// Textures and surfaces as kerf-run holds them: four 32-bit channels to a texel.

#pragma once

// lib/Runner/Values.h has the same layout.
struct __kerf_image {
  void *texels;
  unsigned width, height, depth;
  // The sampling state of a CUDA texture object.
  unsigned normalized, linear, address;
};

#ifdef __KERF_EXECUTABLE__
// In the order of cudaTextureAddressMode.
enum { __kerf_wrap, __kerf_clamp, __kerf_mirror, __kerf_border };

// Null outside the image.
template <class Channel>
__KERF_DEVICE Channel *__kerf_texel(const __kerf_image *image, unsigned x, unsigned y, unsigned z) {
  if (x >= image->width || y >= image->height || z >= image->depth)
    return nullptr;
  return (Channel *)image->texels + 4 * (((__SIZE_TYPE__)z * image->height + y) * image->width + x);
}

__KERF_DEVICE inline int __kerf_address(int index, int extent, unsigned mode) {
  if (mode == __kerf_border)
    return index;
  if (mode == __kerf_clamp)
    return index < 0 ? 0 : index >= extent ? extent - 1 : index;
  int period = mode == __kerf_wrap ? extent : 2 * extent;
  int phase = (index % period + period) % period;
  return phase < extent ? phase : period - 1 - phase;
}

// Filters along the first `axes` axes; the next position, if any, is a layer.
template <class Channel>
__KERF_DEVICE void __kerf_sample(const __kerf_image *image, int axes, const float (&position)[3],
                                 bool normalized, bool linear, const unsigned (&address)[3],
                                 const int (&offset)[3], Channel (&result)[4]) {
  const int extent[3] = {int(image->width), int(image->height), int(image->depth)};
  for (Channel &channel : result)
    channel = 0;
  for (int corner = 0; corner < (linear ? 1 << axes : 1); ++corner) {
    float weight = 1;
    int index[3];
    for (int axis = 0; axis < 3; ++axis) {
      bool filtered = linear && axis < axes;
      float at = position[axis] * (normalized && axis < axes ? extent[axis] : 1);
      at -= filtered ? 0.5f : 0.0f;
      float below = __builtin_floorf(at);
      int above = corner >> axis & 1;
      if (filtered)
        weight *= above ? at - below : 1 - (at - below);
      index[axis] = __kerf_address(int(below) + above + offset[axis], extent[axis],
                                   axis < axes ? address[axis] : unsigned(__kerf_clamp));
    }
    if (const Channel *texel = __kerf_texel<Channel>(image, index[0], index[1], index[2]))
      for (int channel = 0; channel < 4; ++channel)
        result[channel] += linear ? Channel(weight * texel[channel]) : texel[channel];
  }
}
#endif
