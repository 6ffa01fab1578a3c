#pragma once

// BINS comes from CMakeLists.txt.
__device__ inline int binOf(int key) { return key % BINS; }
