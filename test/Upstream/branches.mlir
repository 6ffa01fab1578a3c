// Branches yield values, and a callee gets the sizes that it needs.
// RUN: kerf %s -o %t.cu && kerf %s -o %t.metal
// DEFINE: %{arguments} = --grid=1 --block=4 'x=[1,2,4]' out=zeros:4 x_size=3
// RUN: kerf-run %t.cu %{arguments} | FileCheck %s
// RUN: kerf-run %t.metal %{arguments} | FileCheck %s

// CHECK: "out": [4, 2, 9, 8]
gpu.module @kernels {
  memref.global constant @table : memref<2x2xf32> = dense<[[6.0, 7.0], [9.0, 8.0]]>
  func.func @from_end(%values: memref<?xf32>, %back: index) -> f32 {
    %c0 = arith.constant 0 : index
    %size = memref.dim %values, %c0 : memref<?xf32>
    %at = arith.subi %size, %back : index
    %value = memref.load %values[%at] : memref<?xf32>
    return %value : f32
  }
  gpu.func @branches(%x: memref<?xf32>, %out: memref<4xf32>) kernel {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %i = gpu.global_id x
    %early = arith.cmpi ult, %i, %c2 : index
    %chosen = scf.if %early -> f32 {
      %back = scf.index_switch %i -> index
      case 0 { scf.yield %c1 : index }
      default { scf.yield %c2 : index }
      %0 = func.call @from_end(%x, %back) : (memref<?xf32>, index) -> f32
      scf.yield %0 : f32
    } else {
      %table = memref.get_global @table : memref<2x2xf32>
      %0 = arith.subi %i, %c2 : index
      %1 = memref.load %table[%c1, %0] : memref<2x2xf32>
      scf.yield %1 : f32
    }
    memref.store %chosen, %out[%i] : memref<4xf32>
    gpu.return
  }
}
