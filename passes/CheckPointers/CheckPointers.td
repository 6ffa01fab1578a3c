include "mlir/Pass/PassBase.td"

def CheckPointers : Pass<"kerf-check-pointers", "::mlir::ModuleOp"> {
  let summary = "Finds pointers that have no value, are null, or outlive their variable";
  let description = [{
    Follows each kernel into its callees, and reports an access only if the conditions that lead to
    it can hold together:

    ```c++
    device float *target;
    if (x > 0)
      target = gains;
    else if (x < 0)   // with `x <= 0` there is nothing to report
      target = losses;
    *target = x;      // error: uninitialized-pointer
    ```

    A finding that rests on how a loop ends, or on something else that is not modelled exactly, is
    a warning.
  }];
}
