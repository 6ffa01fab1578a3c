// The rows of a pointer table count as one buffer, but equal offsets in two rows are two places.
// RUN: %differential %s --only=cuda --kerf=--flatten=never --levels=1 --seeds=1 --grid=3 \
// RUN:   --block=33 'rows=[[0],[0],[0]]'

__global__ void tally(int **rows) {
  rows[0][0] += 1;
  rows[1][0] += 100;
  rows[threadIdx.x % 3][0] += 10000;
}
