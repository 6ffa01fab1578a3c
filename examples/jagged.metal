// Metal refuses a pointer to pointers as a buffer.
#include <metal_stdlib>
using namespace metal;

kernel void twice(device float** rows [[buffer(0)]],
                  constant uint* lengths [[buffer(1)]],
                  uint2 at [[thread_position_in_grid]]) {
    if (at.x < lengths[at.y])
        rows[at.y][at.x] *= 2;
}
