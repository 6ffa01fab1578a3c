// Not yet run on a Mac. It takes the path of the Metal library that the build makes.

import Foundation
import Metal

guard CommandLine.arguments.count == 2, let device = MTLCreateSystemDefaultDevice() else {
  fatalError("this needs a Metal device, and the path of rows.metallib")
}
let library = try device.makeLibrary(URL: URL(fileURLWithPath: CommandLine.arguments[1]))
let kernels = try KerfRows.Kernels(library: library)

// The rows are made from their lengths and filled in place. The second is null.
let rows = try KerfRows.Jagged<Float>(device: device, lengths: [3, nil, 1, 4])
for y in rows.indices {
  for x in rows[y].indices { rows[y][x] = Float(x + 1) }
}
let lengths = try KerfRows.Buffer(device: device, rows.map { UInt32($0.count) })
let total = try KerfRows.Buffer<Float>(device: device, count: 1)

try kernels.scale(
  .init(4, rows.count, group: [8, 8]), rows: rows, lengths: lengths, factor: 2, total: total)
print(rows.arrays, total[0])  // [[2, 4, 6], [], [2], [2, 4, 6, 8]] and 34
