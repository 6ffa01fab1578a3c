// CUDA's limits on shared memory, parameters and threads.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: error: 'tile' needs 65536 bytes of static shared memory, but CUDA allows 49152 bytes
__global__ void tile() { __shared__ float t[16384]; t[threadIdx.x] = 0; }

struct Table { float values[9000]; };
// CHECK: error: 'lookUp' needs 36008 bytes of parameters, {{.*}} the largest is 'table'
__global__ void lookUp(float *out, Table table) { out[threadIdx.x] = table.values[threadIdx.x]; }

__global__ void idle() {}
// CHECK: :[[@LINE+1]]:{{.*}} error: 'idle' is to run 4096 threads in a block
void run() { idle<<<1, dim3(64, 64)>>>(); }
