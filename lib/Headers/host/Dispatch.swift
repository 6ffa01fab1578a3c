// Pipelines, and the checks and the encoding of one dispatch.

import Metal

extension KerfNamespace {
  enum InThreads {}
  enum InThreadgroups {}
  /// The launch of a kernel that was written in MSL: exactly this many threads.
  typealias Threads = Launch<InThreads>
  /// The launch of a kernel that was written in CUDA: this many whole threadgroups.
  typealias Threadgroups = Launch<InThreadgroups>

  /// Without a command buffer, a launch waits for the kernel and throws the command buffer's error.
  /// With one, it only encodes; `finish` then commits it and throws.
  struct Launch<Unit> {
    let size: MTLSize
    let group: MTLSize
    let commandBuffer: MTLCommandBuffer?
    var countsThreads: Bool { Unit.self == InThreads.self }

    init(_ x: Int, _ y: Int = 1, _ z: Int = 1, group: [Int], in commands: MTLCommandBuffer? = nil) {
      precondition(group.count <= 3, "a threadgroup has three axes")
      let axes = group + [1, 1, 1]
      size = MTLSize(width: x, height: y, depth: z)
      self.group = MTLSize(width: axes[0], height: axes[1], depth: axes[2])
      commandBuffer = commands
    }
  }

  /// Commits a command buffer, waits for it, and throws its error.
  static func finish(_ commands: MTLCommandBuffer) throws {
    commands.commit()
    commands.waitUntilCompleted()
    if commands.status == .error {
      throw commands.error ?? Failure("the command buffer failed")
    }
  }

  struct Constant: Hashable {
    let index: Int
    let type: MTLDataType
    let bytes: [UInt8]
  }

  /// A library and the pipelines made from it so far. Use it from one thread at a time.
  final class Session {
    private struct Key: Hashable {
      let name: String
      let constants: [Constant]?
    }
    let library: MTLLibrary
    let queue: MTLCommandQueue
    /// How many threads a coarsened twin gets. Any number is right, and the best fills the GPU.
    var residentThreads = 1 << 18
    /// The most bytes that the exact sums of one launch may take.
    var workspaceLimit = 1 << 30
    private var pipelines: [Key: MTLComputePipelineState] = [:]

    init(library: MTLLibrary, queue: MTLCommandQueue?) throws {
      guard let queue = queue ?? library.device.makeCommandQueue() else {
        throw Failure("the device gave no command queue")
      }
      self.library = library
      self.queue = queue
    }

    // only with: kerfSession.global
    func global<Element>(bytes: Int, initial: [UInt8]) throws -> Buffer<Element> {
      let count = bytes / MemoryLayout<Element>.stride
      let made = try Buffer<Element>(device: library.device, count: count)
      made.buffer.contents().copyMemory(from: initial, byteCount: initial.count)
      return made
    }

    func pipeline(_ name: String, _ constants: [Constant]?) throws -> MTLComputePipelineState {
      let key = Key(name: name, constants: constants)
      if let known = pipelines[key] { return known }
      guard var function = library.makeFunction(name: name) else {
        throw Failure("the library has no kernel '\(name)'")
      }
      if let constants = constants {
        let values = MTLFunctionConstantValues()
        for constant in constants {
          values.setConstantValue(constant.bytes, type: constant.type, index: constant.index)
        }
        function = try library.makeFunction(name: name, constantValues: values)
      }
      let made = try library.device.makeComputePipelineState(function: function)
      pipelines[key] = made
      return made
    }
  }

  /// Gathers what one dispatch binds. Nothing is encoded until all of it has been checked.
  final class Dispatch<Unit> {
    private let session: Session
    private let name: String
    private let launch: Launch<Unit>
    private var steps: [(MTLComputeCommandEncoder) -> Void] = []
    private var resources: [ObjectIdentifier: MTLResource] = [:]
    private var bytesBound: [Int: Int] = [:]
    private var constants: [Constant]?
    private var threadgroupBytes = 0
    private var twin: (pipeline: MTLComputePipelineState, groups: MTLSize)?
    // only with: kerfCall.gather
    private var gathered: (index: Int, members: [Int], bytes: [UInt8])?
    private var device: MTLDevice { session.library.device }

    init(_ session: Session, _ name: String, _ launch: Launch<Unit>) {
      self.session = session
      self.name = name
      self.launch = launch
    }

    // only with: kerfCall.require
    /// Holds the launch to what kerf took for granted. An extent of 0 is free.
    func require(grid: [Int], atMost mostGrid: [Int], group: [Int], atMost mostGroup: [Int])
      throws
    {
      let threads = try axes(launch.group, least: 1)
      let groups = try threadgroups()
      if groups.contains(0) { return }
      try hold("grid", groups, exactly: grid, atMost: mostGrid)
      try hold("threadgroup", threads, exactly: group, atMost: mostGroup)
    }

    // only with: kerfCall.gather
    /// Makes the indices from 31 on stand for the members of an argument buffer, which start at
    /// these bytes of it.
    func gather(bytes: Int, at index: Int, members: [Int]) {
      gathered = (index, members, [UInt8](repeating: 0, count: bytes))
    }
    func bind<Element>(buffer: Buffer<Element>, at index: Int, atLeast count: Int = 0) throws {
      guard buffer.count >= count else { throw failure("buffer \(index) is empty") }
      bind(buffer.buffer, offset: buffer.offset, at: index)
    }
    func bind<Value>(value: Value, at index: Int) throws {
      try bind(bytes: withUnsafeBytes(of: value) { Array($0) }, at: index)
    }
    private func bind(bytes: [UInt8], at index: Int) throws {
      // only with: kerfCall.gather
      if store(bytes, asMember: index) { return }
      // That is all that setBytes takes.
      if bytes.count > 4096 { return try bind(buffer: Buffer(device: device, bytes), at: index) }
      steps.append { $0.setBytes(bytes, length: bytes.count, index: index) }
    }
    // only with: kerfCall.bind(texture
    func bind(texture: MTLTexture, at index: Int) throws {
      resources[ObjectIdentifier(texture)] = texture
      steps.append { $0.setTexture(texture, index: index) }
    }
    // only with: kerfCall.bind(texture
    func bind(texture list: [MTLTexture], at index: Int, count: Int) throws {
      guard list.count == count else { throw failure("it takes \(count) textures at \(index)") }
      for (next, texture) in list.enumerated() { try bind(texture: texture, at: index + next) }
    }
    // only with: kerfCall.bind(sampler
    func bind(sampler: MTLSamplerState, at index: Int) throws {
      steps.append { $0.setSamplerState(sampler, index: index) }
    }
    // only with: kerfCall.bind(sampler
    func bind(sampler list: [MTLSamplerState], at index: Int, count: Int) throws {
      guard list.count == count else { throw failure("it takes \(count) samplers at \(index)") }
      for (next, sampler) in list.enumerated() { try bind(sampler: sampler, at: index + next) }
    }
    // only with: kerfCall.bind(threadgroupBytes
    func bind(threadgroupBytes bytes: Int, at index: Int) throws {
      guard bytes >= 0, bytes <= device.maxThreadgroupMemoryLength else {
        throw failure("the device cannot give it \(bytes) bytes of threadgroup memory")
      }
      let length = (bytes + 15) / 16 * 16
      threadgroupBytes += length
      steps.append { $0.setThreadgroupMemoryLength(length, index: index) }
    }
    // only with: kerfCall.set
    func set<Value>(constant: Value?, type: MTLDataType, at index: Int) {
      constants = constants ?? []
      guard let value = constant else { return }
      let bytes = withUnsafeBytes(of: value) { Array($0) }
      constants?.append(Constant(index: index, type: type, bytes: bytes))
    }
    // only with: kerfCall.use kerfCall.gather
    /// Metal does not follow the addresses in a struct, and must be told what they lead to.
    func use(_ indirect: [MTLResource]) {
      for resource in indirect {
        resources[ObjectIdentifier(resource)] = resource
        let writes = (resource as? MTLTexture)?.usage.contains(.shaderWrite) ?? true
        steps.append { $0.useResource(resource, usage: writes ? [.read, .write] : [.read]) }
      }
    }

    // only with: kerfCall.prefer
    /// Once all is bound, sends a launch that is larger than the GPU holds to the kernel's
    /// coarsened twin, if the device can run that.
    func prefer(twin name: String, gridAt: Int, threadsAt: Int? = nil) throws {
      let (size, grid) = (try axes(launch.size, least: 0), try threadgroups())
      let resident = try axes(launch.group, least: 1).reduce(session.residentThreads, /)
      guard resident > 0, size.allSatisfy({ $0 <= Int32.max }),
        grid.map({ Double($0) }).reduce(1, *) > Double(resident),
        let pipeline = try? checkedPipeline(name)
      else { return }
      func bind(_ extents: [Int], at index: Int) throws {
        let words = extents.map { UInt32($0) }
        try self.bind(value: SIMD4<UInt32>(words[0], words[1], words[2], 0), at: index)
      }
      if let index = threadsAt { try bind(size, at: index) }
      try bind(grid, at: gridAt)
      twin = (pipeline, MTLSize(width: resident, height: 1, depth: 1))
    }

    func run() throws { try run(around: { _, dispatch in dispatch() }) }

    /// `around` is given the encoder with all bound, and what dispatches the launch on it.
    private func run(around: (MTLComputeCommandEncoder, () -> Void) -> Void) throws {
      if try threadgroups().contains(0) { return }
      // only with: kerfCall.gather
      if let whole = gathered { try bind(bytes: whole.bytes, at: whole.index) }
      let pipeline = try twin?.pipeline ?? checkedPipeline(name)
      let total = resources.values.reduce(UInt64(0)) { $0 + UInt64($1.allocatedSize) }
      guard total <= device.recommendedMaxWorkingSetSize else {
        throw failure("its resources take \(total) bytes, but the device's working set is "
          + "\(device.recommendedMaxWorkingSetSize)")
      }
      guard let commands = launch.commandBuffer ?? session.queue.makeCommandBuffer(),
        let encoder = commands.makeComputeCommandEncoder()
      else { throw failure("the device gave no command encoder") }
      encoder.setComputePipelineState(pipeline)
      for step in steps { step(encoder) }
      around(encoder) {
        if let groups = self.twin?.groups {
          encoder.dispatchThreadgroups(groups, threadsPerThreadgroup: self.launch.group)
        } else if self.launch.countsThreads {
          encoder.dispatchThreads(self.launch.size, threadsPerThreadgroup: self.launch.group)
        } else {
          encoder.dispatchThreadgroups(self.launch.size, threadsPerThreadgroup: self.launch.group)
        }
      }
      encoder.endEncoding()
      if launch.commandBuffer == nil { try KerfNamespace.finish(commands) }
    }

    private func threadgroups() throws -> [Int] {
      let (threads, size) = (try axes(launch.group, least: 1), try axes(launch.size, least: 0))
      if !launch.countsThreads { return size }
      return zip(size, threads).map { $0 / $1 + ($0 % $1 == 0 ? 0 : 1) }
    }
    private func checkedPipeline(_ name: String) throws -> MTLComputePipelineState {
      let threads = try axes(launch.group, least: 1)
      let pipeline = try session.pipeline(name, constants)
      let most = pipeline.maxTotalThreadsPerThreadgroup
      guard threads.allSatisfy({ $0 <= most }), threads.reduce(1, *) <= most else {
        throw failure("a threadgroup can have at most \(most) threads")
      }
      let shared = pipeline.staticThreadgroupMemoryLength + threadgroupBytes
      guard shared <= device.maxThreadgroupMemoryLength else {
        throw failure("the device cannot give it \(shared) bytes of threadgroup memory")
      }
      return pipeline
    }
    fileprivate func bind(_ buffer: MTLBuffer, offset: Int, at index: Int) {
      // only with: kerfCall.gather
      if index >= 31 {
        let address = withUnsafeBytes(of: buffer.gpuAddress + UInt64(offset)) { Array($0) }
        if store(address, asMember: index) { return use([buffer]) }
      }
      resources[ObjectIdentifier(buffer)] = buffer
      bytesBound[index] = buffer.length - offset
      steps.append { $0.setBuffer(buffer, offset: offset, index: index) }
    }
    // only with: kerfCall.gather
    private func store(_ bytes: [UInt8], asMember index: Int) -> Bool {
      guard index >= 31, let start = gathered?.members[index - 31] else { return false }
      gathered?.bytes.replaceSubrange(start..<start + bytes.count, with: bytes)
      return true
    }
    fileprivate func failure(_ why: String) -> Failure {
      Failure("cannot launch '\(name)': \(why)")
    }
    private func axes(_ size: MTLSize, least: Int) throws -> [Int] {
      let all = [size.width, size.height, size.depth]
      guard all.allSatisfy({ $0 >= least }) else { throw failure("\(all) is not a size") }
      return all
    }
    // only with: kerfCall.require
    private func hold(_ what: String, _ given: [Int], exactly: [Int], atMost: [Int]) throws {
      for (axis, extent) in given.enumerated() {
        let (exact, most) = (exactly[axis], atMost[axis])
        if exact > 0 ? extent != exact : most > 0 && extent > most {
          let wanted = exact > 0 ? "\(exact)" : "at most \(most)"
          let along = ["x", "y", "z"][axis]
          throw failure("it was compiled for a \(what) of \(wanted) along \(along), not \(extent)")
        }
      }
    }
  }
}
