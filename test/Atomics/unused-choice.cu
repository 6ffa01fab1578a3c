// Updates that are the arms of a `?:` whose result nothing uses.
// RUN: %differential %s --grid=2 --block=8 x=iota:16 o=zeros:5

__global__ void k(const int *x, int *o) {
  int v = x[blockIdx.x * blockDim.x + threadIdx.x];
  v % 2 ? o[0] += v : o[1] += v;
  (void)(v < 3 ? ++o[2] : v < 9 ? o[3] -= v : o[4] |= v);
}
