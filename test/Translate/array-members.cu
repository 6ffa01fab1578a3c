// Constructors that initialise arrays, in both directions.
// RUN: %differential %s --grid=1 --block=3 out=zeros:3
// RUN: sed -e 's/__device__ //; s/__global__ void k(int \*out/kernel void k(device int *out, uint3 threadIdx [[thread_position_in_grid]]/' %s > %t.metal
// RUN: %differential %t.metal --threads=3 out=zeros:3
struct Cell {
  int value;
  __device__ Cell() : value(7) {}
};

struct Box {
  int corner[3];
  int counts[4] = {};
  int turn[2][2] = {{1, 2}, {3}};
  Cell cells[2][3];
  __device__ Box(int x, int y) : corner{x, y} {}
};

__global__ void k(int *out) {
  Box box(threadIdx.x, 5);
  out[threadIdx.x] = box.corner[threadIdx.x] + box.counts[3] + 10 * box.turn[1][0] +
                     box.turn[1][1] + 100 * box.cells[1][2].value;
}
