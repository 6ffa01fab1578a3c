// A list in braces that gains an element stays a bare list, and a default capture needs no edit.
// RUN: %differential %s --kerf=--flatten=always --grid=1 --block=2 'table=[[1,2],[3,4]]' out=zeros:2

struct View { int **rows; int column; };

__global__ void pick(int **table, int *out) {
  View view{table, 1};
  auto first = [&](int row) { return table[row][0]; };
  out[threadIdx.x] = view.rows[threadIdx.x][view.column] * 10 + first(threadIdx.x);
}
