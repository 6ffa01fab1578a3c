// Where a combining kernel gets launch bounds, and where it needs none.
// RUN: kerf %s -o %t.cu && FileCheck %s < %t.cu
// RUN: grep -B1 -E '^__global__ void (narrow|in_small_blocks)\(' %t.cu | not grep launch_bounds
// RUN: kerf %s -O0 | grep -v '^//' | FileCheck %s --check-prefix=PLAIN
// RUN: %if nvcc %{ nvcc -std=c++17 -Werror all-warnings -ptx %t.cu -o %t.ptx %}
// RUN: for k in own capped narrow wide by_macro 'generic<int>'; do \
// RUN:   kerf-run %t.cu --kernel=$k --grid=2 --block=512 s=[0] | grep -F '[1024]' || exit 1; done
// PLAIN-NOT: __launch_bounds__(1024)

// CHECK: {{^}}__global__ void __launch_bounds__(512) own(
__global__ void __launch_bounds__(512) own(int *s) { *s += threadIdx.x < 1024; }

// CHECK: {{^}}__global__ void __maxnreg__(40) capped(
__global__ void __maxnreg__(40) capped(int *s) { *s += threadIdx.x < 1024; }

// CHECK: {{^}}__global__ void narrow(
// kerf: block=256
__global__ void narrow(int *s) { *s += threadIdx.x < 1024; }

// CHECK:      {{^}}__launch_bounds__(512)
// CHECK-NEXT: {{^}}__global__ void wide(
// kerf: block=512
__global__ void wide(int *s) { *s += threadIdx.x < 1024; }

#define KERNEL __global__ void
// CHECK: {{^}}KERNEL __launch_bounds__(1024) by_macro(
KERNEL by_macro(int *s) { *s += threadIdx.x < 1024; }

// CHECK: {{^}}template <typename T> __global__ void generic(T *s);
// CHECK: {{^}}template <typename T> __launch_bounds__(1024) __global__ void generic(
template <typename T> __global__ void generic(T *s);
template <typename T> __global__ void generic(T *s) { *s += threadIdx.x < 1024; }
template __global__ void generic<int>(int *);

// CHECK:      {{^}}__launch_bounds__(1024)
// CHECK-NEXT: {{^}}__global__ void count(
// CHECK:      {{^}}__launch_bounds__(1024)
// CHECK-NEXT: {{^}}__global__ void count_kerf_plain(
__global__ void count(const int *key, int *bins) { bins[key[blockIdx.x * blockDim.x + threadIdx.x]]++; }

// CHECK: {{^}}__global__ void in_small_blocks(
__global__ void in_small_blocks(float *s) { *s += threadIdx.x < 1024; }
// CHECK:      {{^}}__launch_bounds__(1024)
// CHECK-NEXT: {{^}}__global__ void in_any_blocks(
__global__ void in_any_blocks(float *s) { *s += threadIdx.x < 1024; }
// CHECK:      {{^}}__launch_bounds__(1024)
// CHECK-NEXT: {{^}}__global__ void many_sums(
__global__ void many_sums(float *s) { s[0] += threadIdx.x; s[1] += 2; s[2] += 3; s[3] += 4; s[4] += 5; }

void launch(float *s, int threads) {
  in_small_blocks<<<9, 256>>>(s);
  in_any_blocks<<<9, 256>>>(s);
  in_any_blocks<<<9, threads>>>(s);
  many_sums<<<9, 256>>>(s);
}
