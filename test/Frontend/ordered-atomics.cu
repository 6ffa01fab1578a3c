// nvcc's atomics with an order parse, and are reported as not analysed.
// RUN: kerf %s 2>%t | cmp - %s && FileCheck %s < %t
// CHECK: cannot analyse a call of '__nv_atomic_load_n', so
__global__ void peek(unsigned *flag, unsigned *out) {
  out[threadIdx.x] = __nv_atomic_load_n(flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
}
