// An update inside a lambda is repaired where it stands.
// RUN: %differential %s --grid=1 --block=8 bins=zeros:4

__global__ void pairs(int *bins) {
  auto add = [&](int bin) { bins[bin] += 1; };
  add(threadIdx.x / 2);
}
