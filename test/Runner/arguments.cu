// DEFINE: %{run} = kerf-run %s --threads=1 'rows=[[1,2],null,[3]]'
// RUN: %{run} 'b=[{"at":[1,2,3],"id":-1}]' scale=2 calls=5 | FileCheck %s
// CHECK: {"rows": {{\[\[}}2, 2], null, [3]], "b": [{"at": [1, 4, 3], "id": -1}], "calls": [6]}

// RUN: not %{run} b=[] 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: missing argument 'scale', of type float
// RUN: not %{run} 'b=[{"id":200}]' scale=2 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: 'b[0].id' must be a value of type signed char, not 200
// RUN: not %{run} b=3 scale=2 2>&1 | FileCheck %s --check-prefix=LIST
// LIST: 'b' must be a list of Body, not 3
// RUN: not %{run} b=[] scale=2 sclae=2 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: no parameter or variable named 'sclae'

struct Body {
  float3 at;
  signed char id;
};
__device__ int calls;

__global__ void k(float **rows, Body *b, float scale) {
  rows[0][0] *= scale;
  b->at.y *= scale;
  ++calls;
}
