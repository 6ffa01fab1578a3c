// What is C++ but not MSL is an error at the user's line, in MSL's words.
// RUN: not kerf-run %s --threads=1 2>&1 | FileCheck %s --implicit-check-not=error:
using namespace metal;
void clear(thread float &x) { x = 0; }

kernel void k(device float *p, threadgroup float *t) {
  // CHECK-DAG: :[[@LINE+1]]:3: error: Metal has no 'double'; use 'float'
  double wide = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: Metal has no 'long long'
  long long big = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: a pointer to device memory cannot become one to thread memory
  thread float *q = p;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: a reference to threadgroup memory cannot become one to thread memory
  clear(*t);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: {{.*}}'device float *'{{.*}}'threadgroup float *'
  device float *r = t;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: no member named 'xyz'
  float2(1).xyz;
}
