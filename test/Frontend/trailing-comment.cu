// Clang remarks on a comment that is nearly Doxygen's, which it meets before parsing has begun.
// RUN: kerf %s | cmp - %s
struct Band {
  int width; //< in pixels
};
__global__ void k(Band *bands) { bands[threadIdx.x].width = 1; }
