// A test and a bump become one loop, so the counter stops at its bound and each slot has one owner.
// RUN: %differential %s --grid=2 --block=16 cap=10 n=zeros:3 a=zeros:12 b=zeros:12

__global__ void append(int cap, int *n, int *a, int *b) {
  if (n[0] < cap)
    a[n[0]++] = 7;

  n[2]++;
  if (n[2] == 5)
    n[2] = 0;

  int slot = n[1];
  if (slot >= cap)
    return;
  b[slot] = slot + 1;
  n[1] = slot + 1;
}
