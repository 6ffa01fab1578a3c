// The slot is read early and the counter bumped later, so the pair must fuse into one atomic add
// whose old value is the slot, as an atomic bump alone still hands out duplicates.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --grid=2 --block=16 cellOf=random:32:0:3 numParticles=30 occupancy=zeros:4 members=zeros:256 --unordered=members
#include <cuda_runtime.h>

const int CELL_CAPACITY = 64;

__global__ void fillCells(const int *cellOf, int numParticles, int *occupancy, int *members)
{
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= numParticles)
        return;

    int cell = cellOf[p];
    int slot = occupancy[cell];
    if (slot < CELL_CAPACITY)
        members[cell * CELL_CAPACITY + slot] = p;
    occupancy[cell] += 1;
}
