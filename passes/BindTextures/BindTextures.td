include "mlir/Pass/PassBase.td"

def BindTextures : Pass<"kerf-bind-textures", "::mlir::ModuleOp"> {
  let summary = "Turns CUDA's texture and surface objects into Metal textures and samplers";
  let description = [{
    In CUDA such an object is a number, and each call says what shape and channels it has. The pass
    follows it from those calls back to a kernel's parameter, through local copies and the
    parameters of functions. Each of those becomes a texture, and gains a sampler if it is sampled.

    ```c++
    __global__ void blur(cudaTextureObject_t in) { ... tex2D<float>(in, u, v) ... }
    ```
    becomes
    ```c++
    kernel void blur(texture2d<float> in [[texture(0)]], sampler in_sampler [[sampler(0)]]) {
        ... in.sample(in_sampler, float2(u, v)).x ...
    }
    ```
  }];
  let dependentDialects = ["::kerf::KerfDialect"];
}
