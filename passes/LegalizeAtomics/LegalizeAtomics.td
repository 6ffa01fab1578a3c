include "mlir/Pass/PassBase.td"

def LegalizeAtomics : Pass<"kerf-legalize-atomics", "::mlir::ModuleOp"> {
  let summary = "Leaves only the atomics that the target has";
  let description = [{
    An atomic that the target has stays, with whatever casts it needs. One on a vector is split by
    component. Any other becomes a call of a helper, or an `unsupported-atomic` error if the target
    cannot emulate it. Within one language, the author's own atomics are left alone.

    ```c++
    kerf.atomic add on size_t      =>  atomicAdd((unsigned long long *)&bytes, length)
    kerf.atomic min on float       =>  kerf_atomic_min(&e.lo, x)
    ```

    In a template the spelling does not depend on the types, so that it suits every instance.
  }];
}
