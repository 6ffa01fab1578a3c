// Each block waits for the one before it. The volatile accesses are that signal, not an error.

// RUN: kerf --check --format=text %s | FileCheck %s
// CHECK: chain: possible-race

__global__ void chain(volatile int *starts, const int *sizes) {
  if (threadIdx.x != 0)
    return;
  int start;
  do
    start = starts[blockIdx.x];
  while (start < 0);
  starts[blockIdx.x + 1] = start + sizes[blockIdx.x];
}
