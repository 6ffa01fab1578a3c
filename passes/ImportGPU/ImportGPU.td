include "mlir/Pass/PassBase.td"

def ImportGPU : Pass<"kerf-import-gpu", "::mlir::ModuleOp"> {
  let summary = "Imports kernels from MLIR's gpu, arith, math, scf and memref dialects";
  let description = [{
    Replaces the module's contents with its `gpu.func` kernels and what they call, as if they had
    been written in CUDA. Of the host code it keeps only what `gpu.launch_func` says of each launch.

    ```mlir
    gpu.func @sum(%x: memref<?xf32>, %total: memref<f32>) kernel {
      %i = gpu.global_id x
      %0 = memref.load %x[%i] : memref<?xf32>
      %1 = memref.load %total[] : memref<f32>
      %2 = arith.addf %1, %0 : f32
      memref.store %2, %total[] : memref<f32>   // *total += x[i];
      gpu.return
    }
    ```

    A memref becomes a pointer, and a memref of memrefs a pointer table. The dynamic sizes, strides
    and offsets that a kernel needs follow its own parameters.
  }];
  let dependentDialects = ["::kerf::KerfDialect"];
  let options = [ListOption<"kernels", "kernels", "std::string", "The kernels to import; by default all">];
}
