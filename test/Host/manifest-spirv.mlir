// What is known from SPIR-V is copied through.
// RUN: kerf %s -o %t.metal --manifest=%t.json
// RUN: %python -m json.tool --compact %t.json | FileCheck %s

// CHECK: "spirv":{"constants":[{"default":1.5,"id":-1,"name":"a\"b"}]}
// CHECK-SAME: "name":"out","index":0,"spirv":{"binding":3,"set":1}
// CHECK-SAME: "spirv":{"uniform":true,"workgroup_size":[8,1,1]}
module attributes {kerf.source = "msl",
                   kerf.spirv = {constants = [{id = -1, name = "a\"b", default = 1.5}]}} {
  kerf.func kernel @main0 "main0" -> none
      attributes {kerf.spirv = {workgroup_size = [8, 1, 1], uniform = true}} {
    %out = kerf.param "out" {binding = 0, kerf.spirv = {set = 1, binding = 3}}
        : !kerf.ref<!kerf.ptr<f32, device>, thread>
  }
}
