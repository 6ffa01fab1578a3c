#pragma once
__device__ inline void count(int *bins, int bin) { bins[bin]++; }
