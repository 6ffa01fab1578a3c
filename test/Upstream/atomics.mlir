// Atomics that the hardware has, and those that take a compare-exchange loop.
// RUN: kerf %s -o %t.cu && kerf %s -o %t.metal
// DEFINE: %{arguments} = --kernel=gather --grid=2 --block=2 'x=[3,-1,5,2]' 'ints=[0,1]' 'most=[0]'
// RUN: kerf-run %t.cu %{arguments} | FileCheck %s
// RUN: kerf-run %t.metal %{arguments} | FileCheck %s

// CHECK-DAG: "ints": [-1, -30]
// CHECK-DAG: "most": [5]
gpu.module @kernels {
  gpu.func @gather(%x: memref<?xi32>, %ints: memref<2xi32>, %most: memref<f32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i = gpu.global_id x
    %value = memref.load %x[%i] : memref<?xi32>
    %0 = memref.atomic_rmw maxu %value, %ints[%c0] : (i32, memref<2xi32>) -> i32
    %1 = memref.generic_atomic_rmw %ints[%c1] : memref<2xi32> {
    ^bb0(%old: i32):
      %product = arith.muli %old, %value : i32
      memref.atomic_yield %product : i32
    }
    %real = arith.sitofp %value : i32 to f32
    %2 = memref.atomic_rmw maximumf %real, %most[] : (f32, memref<f32>) -> f32
    gpu.return
  }
}
