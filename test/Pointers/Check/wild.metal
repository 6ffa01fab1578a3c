// A pointer that is never given an address.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <metal_stdlib>
using namespace metal;

kernel void mark() {
    device uint64_t* flag;
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'flag' is used before {{.*}} pass a buffer {{.*}} thread or threadgroup storage [uninitialized-pointer]
    *flag = 7;
}
