// An overloaded += hides three racy float adds on shared nodes, and they must become atomic at
// those two calls only, because the same operator is also used on a private value.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=2 count=4 'springs=[[0,1],[1,2],[2,0],[0,2]]' 'pos=[[0,1,2],[3,5,7],[9,4,1]]' force=zeros:3
#include <cuda_runtime.h>

struct Vec3 {
    float x, y, z;
    __host__ __device__ Vec3 &operator+=(const Vec3 &o) {
        x += o.x;
        y += o.y;
        z += o.z;
        return *this;
    }
    __host__ __device__ Vec3 operator-() const { return {-x, -y, -z}; }
};

struct Spring { int from, to; };

__global__ void spring_forces(const Spring *springs, int count, const Vec3 *pos, Vec3 *force) {
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= count) return;

    const auto sp = springs[s];
    Vec3 pull = pos[sp.to];
    pull += -pos[sp.from];

    force[sp.from] += pull;
    force[sp.to] += -pull;
}
