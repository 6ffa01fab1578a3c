include "mlir/Pass/PassBase.td"

def CombineAtomics : Pass<"kerf-combine-atomics", "::mlir::ModuleOp"> {
  let summary = "Combines atomic updates in the thread, the warp and the block";
  let description = [{
    Replaces associative atomics by calls of helpers that join many updates into one. The kernel
    stays right for any launch.

    ```
    if (i < n)                    auto total_part = kerf_begin<float>(kerf_sum());
      atomicAdd(total, x[i]);     if (i < n)
                                    kerf_accumulate(total_part, total, x[i]);
                                  kerf_commit_block(total_part);
    ```

    An update is held back until the kernel ends only if every access to its memory is the same
    update, and nothing in the kernel could publish that memory. Where the end of the kernel needs
    the whole block, early returns become nested `if` statements. A function that holds such an
    update is copied, and the copy is handed the kernel's partial results.
  }];
  let options = [
    Option<"tuneAtomics", "tune-atomics", "bool", "false",
           "Also combine the atomics that the author wrote">,
    Option<"advise", "advise", "bool", "false",
           "Change nothing, and remark on each atomic that combining would speed up">,
  ];
}
