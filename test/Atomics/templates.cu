// One text serves instances whose types need different atomics.
// RUN: %differential %s '--kernel=k<float>' --only=cuda --grid=2 --block=8 p=[0,0,0,0,1,0]
// RUN: %differential %s '--kernel=k<long>' --only=cuda --grid=2 --block=8 p=[0,0,0,0,1,0]
// RUN: %differential %s '--kernel=k<short>' --only=cuda --grid=2 --block=8 p=[0,0,0,0,1,0]

template <typename T> __global__ void k(T *p) {
  T x = T(threadIdx.x);
  p[0] += x;
  p[1] -= 1;
  if (x > p[2])
    p[2] = x;
  p[3] = p[3] > x ? p[3] : x;
  if (threadIdx.x < 3)
    p[4] *= 2;
  auto sum = p[5];
  for (int j = 0; j < 3; ++j)
    sum += x;
  p[5] = sum;
}
template __global__ void k(float *);
template __global__ void k(long *);
template __global__ void k(short *);
