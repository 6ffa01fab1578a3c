// A memref of memrefs is a pointer table, and is flattened.
// RUN: kerf %s -o %t.cu && kerf %s -o %t.metal
// DEFINE: %{arguments} = --kernel=histogram --grid=2 --block=2 'rows=[[0,1,1],[],[2],[1,3]]' 'lengths=[3,0,1,2]' bins=zeros:4
// RUN: kerf-run %t.cu %{arguments} | FileCheck %s
// RUN: kerf-run %t.metal %{arguments} | FileCheck %s
// RUN: FileCheck %s --check-prefix=FLAT < %t.metal

// CHECK: "bins": [1, 3, 1, 1]
// FLAT: rows_data[rows_offsets[
gpu.module @kernels {
  gpu.func @histogram(%rows: memref<?xmemref<?xi8>>, %lengths: memref<?xindex>,
                      %bins: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %y = gpu.global_id x
    %length = memref.load %lengths[%y] : memref<?xindex>
    scf.for %x = %c0 to %length step %c1 {
      %row = memref.load %rows[%y] : memref<?xmemref<?xi8>>
      %byte = memref.load %row[%x] : memref<?xi8>
      %bin = arith.index_castui %byte : i8 to index
      %old = memref.load %bins[%bin] : memref<4xi32>
      %new = arith.addi %one, %old : i32
      memref.store %new, %bins[%bin] : memref<4xi32>
    }
    gpu.return
  }
}
