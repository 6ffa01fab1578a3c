// Every associative update, into one place and into a table, with both signs and NaNs.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 --grid=23 --block=96 x=random:2208:-99:99
// RUN: %{run} --kernel=integers s=[1,1,-1,0,0,0,0] u=[4000000000,7]
// RUN: %{run} --kernel=floats f=[0,0,0,0] g=fill:40:-200

__global__ void integers(const int *x, int *s, unsigned *u) {
  int v = x[blockIdx.x * blockDim.x + threadIdx.x];
  s[0] += v;
  s[0]--;
  s[1] *= v | 1;
  s[2] &= ~(1 << (v & 15));
  s[3] |= 1 << (v & 15);
  s[4] ^= v;
  s[5] = min(s[5], v);
  if (v > s[6])
    s[6] = v;
  u[0] = min(u[0], unsigned(v));
  u[1] = max(u[1], unsigned(v));
}

__global__ void floats(const int *x, float *f, float *g) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = x[i];
  f[0] -= v;
  f[1] = fminf(f[1], v);
  f[2] = fmaxf(f[2], i % 7 ? v : NAN);
  float w = i % 32 ? v : NAN;
  if (w < f[3])
    f[3] = w;
  g[x[i] & 31] = fmaxf(g[x[i] & 31], v - 50);
}
