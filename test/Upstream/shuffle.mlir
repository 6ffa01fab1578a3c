// A shuffle says whether its source lane exists.
// RUN: kerf %s -o %t.cu && kerf %s -o %t.metal
// DEFINE: %{arguments} = --grid=1 --block=32 x=iota:32
// RUN: kerf-run %t.cu %{arguments} | FileCheck %s
// RUN: kerf-run %t.metal %{arguments} | FileCheck %s

// CHECK: "x": [30, 31, 2, 3,
gpu.module @kernels {
  gpu.func @shift(%x: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %by = arith.constant 30 : i32
    %width = arith.constant 32 : i32
    %lane = gpu.lane_id
    %own = memref.load %x[%lane] : memref<32xi32>
    %other, %valid = gpu.shuffle down %own, %by, %width : i32
    scf.if %valid {
      memref.store %other, %x[%lane] : memref<32xi32>
    }
    gpu.return
  }
}
