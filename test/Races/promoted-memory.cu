// A possible race is shown unasked only where it touches memory that gets an atomic.
// RUN: kerf %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=warning:

__global__ void rank(const int *key, int *bins, int *out) {
  bins[key[threadIdx.x]]++;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} 'bins' that another may read{{.*}} [possible-race]
  out[key[threadIdx.x]] = bins[0];
}
