// A plain enum computes as an int, and value-initialisation zeroes what has no default.
// RUN: %differential %s --grid=1 --block=1 out=zeros:2

enum Level { Low = 1, High = 3 };
class Counter {
  int step = 2, count;
public:
  __device__ int next() { return count += step; }
};

__global__ void implicit(int *out) {
  Level level = Low;
  out[0] = level - High < 0;
  out[1] = Counter().next();
}
