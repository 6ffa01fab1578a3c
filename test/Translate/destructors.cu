// Destructors run in reverse order on every way out of a scope, after the result is computed.
// RUN: %differential %s --grid=1 --block=4 out=zeros:4

struct Digit {
  int *log, value;
  __device__ ~Digit() { *log = *log * 10 + value; }
};

__device__ int leave(int *log, int when) {
  Digit outer{log, 1};
  for (int i = 0; i < 2; ++i) {
    Digit inner{log, 2 + i};
    if (when == 0)
      return *log + 7;
    if (when == 1)
      break;
    if (when == 2)
      continue;
    Digit last{log, 9};
  }
  return *log;
}

__global__ void scopes(int *out) {
  int log = 0;
  int result = leave(&log, threadIdx.x);
  out[threadIdx.x] = log + result;
}
