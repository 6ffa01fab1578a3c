// Threads that return early still reach the block's commit, and do nothing on the way.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 x=random:2300:0:200 out=zeros:8 n=2190
// RUN: %{run} --grid=67 --block=33
// RUN: %{run} --grid=3 --block=1024

__global__ void leave(const int *x, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int v = x[i];
  if (v % 11 == 0) {
    out[0] += v;
    return;
  } else {
    int v = i;
    out[1] += v;
  }
  if (v > 150) {
    if (v % 2)
      return;
    out[2]++;
  }
  for (int a = v; a > 0; a /= 4) {
    for (int b = 0; b < a % 3; ++b) {
      if (a + b == 18)
        return;
      out[3] += b;
    }
    switch (a % 13) {
    case 0:
      return;
    case 1:
      continue;
    default:
      out[4] += v;
    }
  }
  while (v-- > 90) {
    out[5]++;
    if (v % 8 == 0)
      return;
  }
}
