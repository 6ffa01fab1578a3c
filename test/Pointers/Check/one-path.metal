// A pointer that has no value on one path.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <metal_stdlib>
using namespace metal;

kernel void split_by_sign(device const float *samples [[buffer(0)]],
                          device float *gains         [[buffer(1)]],
                          device float *losses        [[buffer(2)]],
                          uint i [[thread_position_in_grid]])
{
    device float *target;
    if (samples[i] > 0.0f)
        target = gains;
    else if (samples[i] < 0.0f)
        target = losses;

    // CHECK: :[[@LINE+1]]:{{.*}} error: 'target' has no value on some path
    target[i] = fabs(samples[i]);
}
