include "mlir/Pass/PassBase.td"

def InferAddressSpaces : Pass<"kerf-infer-address-spaces", "::mlir::ModuleOp"> {
  let summary = "Gives every CUDA pointer and place the address space that Metal needs";
  let description = [{
    Locals are `thread`, shared variables `threadgroup` and fixed globals `constant`. A kernel's
    pointer parameters, and the pointers found in their memory, are `device`. Every other pointer
    takes the space of what it is assigned from or compared with. A function or struct that is used
    with several combinations of spaces is copied for each.

    ```c++
    __device__ float first(const float *p) { return p[0]; }
    ... first(input) + first(tile) ...
    ```
    becomes
    ```c++
    float first(const device float *p) { return p[0]; }
    float first(const threadgroup float *p) { return p[0]; }
    ```

    A pointer that can hold addresses in two spaces is an `address-space` error.
  }];
  let dependentDialects = ["::kerf::KerfDialect"];
}
