// A call through a constant pointer is a call of that function.
// RUN: %differential %s --kernel=apply --grid=3 --block=33 x=random:99:0:9 total=[0]
// RUN: kerf %s -o %t.metal --manifest=%t.json && grep '"entry": "apply"' %t.json
using Step = int (*)(int);
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
constexpr __host__ __device__ Step stepFor(int kind) { return kind == 0 ? twice : negated; }

__device__ void fail(const char *function) {
  printf("%s\n", function);
  (void)twice;
  __trap();
}

namespace {
__global__ void apply(const int *x, int *total) {
  cudaGridDependencySynchronize();
  constexpr Step first = stepFor(0);
  const Step second = negated;
  int value = x[blockIdx.x * blockDim.x + threadIdx.x];
  if (value < 0)
    fail(__func__);
  *total += first(value) + second(1) + stepFor(1)(3);
}
} // namespace
