// Each of these updates could be atomic by itself, but the pair would still be wrong.
// RUN: not kerf %s 2>&1 | FileCheck %s

__global__ void runningMean(const float *x, const int *key, int *count, float *mean) {
  int k = key[threadIdx.x];
  int n = ++count[k];
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} depends on another location {{.*}} [data-race]
  mean[k] += (x[threadIdx.x] - mean[k]) / n;
}
