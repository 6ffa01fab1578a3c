// A file need not use namespace metal, nor include its library.
// RUN: %differential %s --threads=3 total=[-5]

kernel void bump(device float *total) { total[0] += 2; }
