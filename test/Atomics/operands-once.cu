// An operand with a side effect is evaluated once, wherever the update stands.
// RUN: %differential %s --grid=2 --block=16 p=[1,1,1,1,1,1,1,1] calls=zeros:32

__device__ unsigned three(int &calls) {
  ++calls;
  return 3;
}

__global__ void once(unsigned *p, int *calls) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, n = 0, at = 2;
  p[0] = p[0] * 5 + three(n);
  p[1] = three(n) + p[1];
  p[at++] *= three(n);
  bool wrapped = (p[3] += three(n)) == 0;
  wrapped |= i % 2 && (p[4] += three(n)) == 0;
  for (int j = 0; j < 2; ++j, p[5] -= three(n))
    switch (j) {
    case 0:
      p[6] = p[6] * 3 + three(n);
      break;
    default:
      p[7]++;
    }
  calls[i] = n + at + wrapped;
}
