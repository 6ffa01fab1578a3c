// Idioms in which a shift reaches the width, where MSL would shift by nothing.
// RUN: %differential %s --grid=1 --block=33 out=zeros:99
__global__ void k(unsigned *out) {
  int n = threadIdx.x;
  out[3 * n] = 0x80000001u << (32 - n);
  out[3 * n + 1] = (1u << n) - 1;
  out[3 * n + 2] = -77 >> (32 - n);
}
