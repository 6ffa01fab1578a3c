// A race is reported with both threads however they interleave, and some seed really loses an update.
// RUN: not kerf-run %s --threads=3 total=[-5] 2>&1 | FileCheck %s
// RUN: not kerf-run %s --threads=200 total=[0] 2>/dev/null | FileCheck %s --check-prefix=LOST
// RUN: kerf-run %s --threads=3 total=[-5] --serial | FileCheck %s --check-prefix=SERIAL
// RUN: %differential %s --threads=3 total=[-5]

using namespace metal;
kernel void bump(device float *total) {
  // CHECK: :[[@LINE+2]]:12: error: data race: thread {{[0-2]}} of block 0 {{reads|writes}} total[0] [data-race]
  // CHECK: :[[@LINE+1]]:12: note: thread {{[0-2]}} of block 0 {{reads|writes}} it here
  total[0] += 2;
}
// LOST: {"total": [{{([0-9]?|[1-3][0-9])[0-9]}}]}
// SERIAL: {"total": [1]}
