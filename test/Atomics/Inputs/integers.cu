// Every update of an integer of type T, in device and in shared memory.
typedef T Number;

__device__ void update(Number *p, unsigned i) {
  p[0] += i * 37;
  p[1] -= i;
  p[2] &= ~(1 << i % 5);
  p[3] |= 1 << i % 6;
  p[4] ^= i * 7;
#ifndef HALVES
  p[5] = min(p[5], Number(3 - i));
  if (Number(i * 9) > p[6])
    p[6] = Number(i * 9);
  if (i < 3) {
    p[7] *= 3;
    p[8] /= 2;
    p[9] %= 7;
    p[10] <<= 1;
    p[11] >>= 1;
    p[12] += 1.5f;
    p[13] = p[13] * 2 + 1;
  }
#endif
}

__global__ void k(Number *p, Number *fromShared) {
  __shared__ Number s[14];
  if (threadIdx.x < 14)
    s[threadIdx.x] = 10;
  __syncthreads();
  update(p, threadIdx.x);
  update(s, threadIdx.x);
  __syncthreads();
  if (threadIdx.x < 14)
    fromShared[blockIdx.x * 14 + threadIdx.x] = s[threadIdx.x];
}
