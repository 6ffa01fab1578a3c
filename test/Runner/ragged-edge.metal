// --threads makes the last threadgroup smaller, as dispatchThreads does.
// RUN: kerf-run %s --threads=3 --block=2 out=zeros:3 | FileCheck %s
// CHECK: {"out": {{\[\[}}0, 2, 2, 3], [0, 2, 2, 3], [1, 1, 2, 3]]}
kernel void k(device uint4 *out, uint i [[thread_position_in_grid]],
              uint group [[threadgroup_position_in_grid]], uint size [[threads_per_threadgroup]],
              uint asked [[dispatch_threads_per_threadgroup]], uint all [[threads_per_grid]]) {
  out[i] = uint4(group, size, asked, all);
}
