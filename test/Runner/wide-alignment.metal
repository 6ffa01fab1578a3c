// A type may be aligned further than the host aligns what it allocates.
// RUN: for n in 2 3 4 5; do \
// RUN:   kerf-run %s --threads=2 a=iota:$n b=iota:$n c=iota:$n | grep -F '"c": [[0, 2, 4, 6], [8, 10, 12, 14]' || exit 1; done

kernel void k(device const ulong4 *a, device const ulong4 *b, device ulong4 *c, uint i [[thread_position_in_grid]]) {
  threadgroup ulong4 first[2], second[2];
  first[i] = a[i];
  second[i] = b[i];
  c[i] = first[i] + second[i];
}
