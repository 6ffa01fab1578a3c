// Spaces are inferred around a cycle of pointers, also into a variable that has none yet.
// RUN: kerf %s --to=msl | FileCheck %s
// CHECK: device Link* next;

struct Link {
  Link *next;
  int value;
};

__device__ Link *second(Link *list) { return list->next; }

__global__ void walk(Link *list, int *out) {
  Link *at = nullptr;
  Link *other = (Link *)(void *)second(list);
  void *erased = other;
  for (at = (Link *)erased; at; at = at->next)
    out[threadIdx.x] += at->value;
}
