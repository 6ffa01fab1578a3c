// A struct that is updated whole gets an atomic for each member that changes.
// RUN: kerf -O0 %s | FileCheck %s
// RUN: %differential %s --grid=2 --block=8 'v=[[1,2,3]]' 'all=[{"count":0,"sum":0,"capped":0,"tag":9}]'

__device__ float3 operator+(float3 a, const float3 &b) {
  return make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}
struct Stats { int count; float sum; int capped, tag; };

// CHECK-LABEL: {{^}}__global__ void gather(
__global__ void gather(float3 *v, Stats *all) {
  float3 w = make_float3(threadIdx.x, 1, -2);
  // CHECK: atomicAdd(&v[0].x, w.x);
  // CHECK-NEXT: atomicAdd(&v[0].y, w.y);
  // CHECK-NEXT: atomicAdd(&v[0].z, w.z);
  v[0] = v[0] + w;
  // CHECK: atomicAdd(&all->count, 1);
  Stats s = *all;
  s.count++;
  s.sum += w.x;
  if (s.capped < 11)
    s.capped++;
  *all = s;
}
