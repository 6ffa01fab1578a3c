// A kernel template with no instance is not called clean, and --instantiate gives it one.
// RUN: kerf --check --format=json %s | FileCheck %s
// RUN: kerf -O0 --instantiate='sum<float>' %s | grep -v '^//' | FileCheck %s --check-prefix=INSTANCE
// RUN: kerf --promote=none -Wno-lost-update --instantiate='sum<float>' %s | diff %s -
// RUN: not kerf --kernel=other %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// CHECK: "verdict": "not-fully-analysed"
// INSTANCE: atomic
// UNKNOWN: error: there is no kernel named 'other'

template <typename T> __global__ void sum(const T *x, T *total) { *total += x[threadIdx.x]; }
