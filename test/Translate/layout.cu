// Buffers keep CUDA's layout: `float3` takes 12 bytes, and alignment that was asked for stays.
// RUN: %differential %s --grid=1 --block=2 items=iota:2 points=iota:3
// RUN: kerf %s --to=msl | grep -v '^//' | FileCheck %s

struct Item {
  char tag;
  float3 position;
  alignas(32) short weight;
};

__device__ void bump(float &component) { component += 1; }

__global__ void move(Item *items, float3 *points) {
  Item &item = items[threadIdx.x];
  bump(item.position.y);
  item.weight += sizeof(Item);
  ((float *)points)[3 * threadIdx.x + 4] = item.position.z;
}

// CHECK: packed_float3 position;
// CHECK: alignas(32) short weight;
