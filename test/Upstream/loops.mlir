// Loop-carried values change all at once, and a load is not moved past a store.
// RUN: kerf %s -o %t.cu && kerf %s -o %t.metal
// DEFINE: %{arguments} = --grid=1 --block=1 'out=[10,84,36,0]'
// RUN: kerf-run %t.cu %{arguments} | FileCheck %s
// RUN: kerf-run %t.metal %{arguments} | FileCheck %s

// CHECK: "out": [55, 12, 10, 89]
gpu.module @kernels {
  gpu.func @loops(%out: memref<4xindex>) kernel attributes {known_grid_size = array<i32: 1, 1, 1>,
                                                            known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %count = memref.load %out[%c0] : memref<4xindex>
    %fibonacci:2 = scf.for %i = %c0 to %count step %c1 iter_args(%a = %c0, %b = %c1) -> (index, index) {
      %sum = arith.addi %a, %b : index
      memref.store %b, %out[%c0] : memref<4xindex>
      scf.yield %b, %sum : index, index
    }
    %first = memref.load %out[%c1] : memref<4xindex>
    %second = memref.load %out[%c2] : memref<4xindex>
    memref.store %count, %out[%c2] : memref<4xindex>
    %divisor:2 = scf.while (%x = %first, %y = %second) : (index, index) -> (index, index) {
      %rest = arith.remui %x, %y : index
      %more = arith.cmpi ne, %rest, %c0 : index
      scf.condition(%more) %y, %rest : index, index
    } do {
    ^bb0(%larger: index, %smaller: index):
      scf.yield %larger, %smaller : index, index
    }
    memref.store %divisor#0, %out[%c1] : memref<4xindex>
    memref.store %fibonacci#1, %out[%c3] : memref<4xindex>
    gpu.return
  }
}
