// 64-bit places, with narrower operands that must be widened before they are negated.
// RUN: %differential %s --only=cuda --levels=1,2 --seeds=1 --grid=23 --block=96 \
// RUN:   x=random:2208:-99:99 w=[0,0,0] d=fill:9:0.5

__global__ void wide(const int *x, long long *w, double *d) {
  int v = x[blockIdx.x * blockDim.x + threadIdx.x];
  w[0] -= unsigned(v);
  w[1] = min(w[1], v * 10000000000ll);
  w[2] ^= v * 10000000001ll;
  d[v & 7] += v;
}
