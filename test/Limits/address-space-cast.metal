// No cast moves a pointer to another address space.
// RUN: not kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: error: a pointer to device memory cannot become one to thread memory
kernel void spaces(device int *in) { thread int *p = (thread int *)in; }
