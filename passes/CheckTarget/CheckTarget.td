include "mlir/Pass/PassBase.td"

def CheckTarget : Pass<"kerf-check-target", "::mlir::ModuleOp"> {
  let summary = "Holds each kernel to the limits and rules of its target";
  let description = [{
    Counts buffer, texture and sampler slots, threadgroup memory and parameter bytes
    (`resource-limit`), warns of buffers and textures that a kernel never uses (`unused-resource`),
    and refuses what the target's version lacks (`target-version`) or Metal never accepts. Given
    the sizes of a kernel's resources, it also adds them up:

    ```
    kerf-check-target{sizes=left=16384x16384:r32float,right=16384x16384:r32float
                      memory-budget=1.5GiB}
    error: 'fill' needs 2 GiB of buffers and textures, but the budget is 1.5 GiB; the largest is
           'left', at 1 GiB
    ```
  }];
  let options = [
    ListOption<"sizes", "sizes", "std::string",
               "NAME=WxH:FORMAT for a texture, NAME=ELEMENTS or NAME=64MiB for a buffer">,
    Option<"memoryBudget", "memory-budget", "std::string", "\"0\"",
           "The most bytes that the resources of one kernel may take; 0 for no limit">
  ];
}
