// A racy load, add and store comes out as one atomic, under the names that the author gave.
// RUN: kerf %s -o %t.cu && kerf %s -o %t.metal
// DEFINE: %{arguments} = --kernel=sum --grid=4 --block=32 x=iota:100 'total=[0]' x_size=100
// RUN: kerf-run %t.cu %{arguments} | FileCheck %s
// RUN: kerf-run %t.metal %{arguments} | FileCheck %s
// RUN: kerf %s -O0 --to=cuda | FileCheck %s --check-prefix=CUDA
// RUN: kerf %s -O0 --to=msl | FileCheck %s --check-prefix=MSL

// CHECK: "total": [4950]
// CUDA: __global__ void sum(const float* x, float* total, long long x_size)
// CUDA: if (i < x_size)
// CUDA-NEXT: atomicAdd(total, x[i]);
// MSL: total {{\[\[}}buffer(1)]]
// MSL: atomic_fetch_add_explicit
gpu.module @kernels {
  gpu.func @sum(%x: memref<?xf32>, %total: memref<f32>) kernel {
    %c0 = arith.constant 0 : index
    %i = gpu.global_id x
    %n = memref.dim %x, %c0 : memref<?xf32>
    %inside = arith.cmpi slt, %i, %n : index
    scf.if %inside {
      %value = memref.load %x[%i] : memref<?xf32>
      %old = memref.load %total[] : memref<f32>
      %new = arith.addf %old, %value : f32
      memref.store %new, %total[] : memref<f32>
    }
    gpu.return
  }
}
