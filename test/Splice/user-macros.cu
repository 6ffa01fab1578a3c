// The user's macros do not reach into the helpers that a repair carries.
// RUN: %differential %s --grid=2 --block=8 total=[1]
#define T 3
#define Op 2

__global__ void scaled(int *total) { *total += T * Op; }
