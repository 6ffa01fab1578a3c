// A stand-in for the few parts of Metal that the bindings use. It prints what is encoded, and calls
// `Mock.kernel` for each dispatch.

@_exported import Foundation

public struct MTLSize {
  public var width, height, depth: Int
  public init(width: Int, height: Int, depth: Int) {
    (self.width, self.height, self.depth) = (width, height, depth)
  }
}
public enum MTLDataType { case float, uint }
public enum MTLResourceOptions { case storageModeShared }
public enum MTLCommandBufferStatus { case completed, error }
public struct Usage: OptionSet, Sendable {
  public let rawValue: Int
  public init(rawValue: Int) { self.rawValue = rawValue }
  public static let read = Usage(rawValue: 1), write = Usage(rawValue: 2), shaderWrite = write
}

public protocol MTLResource: AnyObject { var allocatedSize: Int { get } }
public protocol MTLBuffer: MTLResource {
  var length: Int { get }
  var gpuAddress: UInt64 { get }
  func contents() -> UnsafeMutableRawPointer
}
public protocol MTLTexture: MTLResource { var usage: Usage { get } }
public protocol MTLSamplerState: AnyObject {}
public protocol MTLFunction: AnyObject { var name: String { get } }
public protocol MTLComputePipelineState: AnyObject {
  var maxTotalThreadsPerThreadgroup: Int { get }
  var staticThreadgroupMemoryLength: Int { get }
}
public class MTLFunctionConstantValues {
  public init() {}
  public func setConstantValue(_ value: UnsafeRawPointer, type: MTLDataType, index: Int) {}
}
public protocol MTLComputeCommandEncoder: AnyObject {
  func setComputePipelineState(_ pipeline: MTLComputePipelineState)
  func setBuffer(_ buffer: MTLBuffer?, offset: Int, index: Int)
  func setBytes(_ bytes: UnsafeRawPointer, length: Int, index: Int)
  func setTexture(_ texture: MTLTexture?, index: Int)
  func setSamplerState(_ sampler: MTLSamplerState?, index: Int)
  func setThreadgroupMemoryLength(_ length: Int, index: Int)
  func useResource(_ resource: MTLResource, usage: Usage)
  func dispatchThreads(_ threads: MTLSize, threadsPerThreadgroup: MTLSize)
  func dispatchThreadgroups(_ groups: MTLSize, threadsPerThreadgroup: MTLSize)
  func endEncoding()
}
public protocol MTLCommandBuffer: AnyObject {
  var status: MTLCommandBufferStatus { get }
  var error: Error? { get }
  func makeComputeCommandEncoder() -> MTLComputeCommandEncoder?
  func commit()
  func waitUntilCompleted()
}
public protocol MTLCommandQueue: AnyObject { func makeCommandBuffer() -> MTLCommandBuffer? }
public protocol MTLLibrary: AnyObject {
  var device: MTLDevice { get }
  func makeFunction(name: String) -> MTLFunction?
  func makeFunction(name: String, constantValues: MTLFunctionConstantValues) throws -> MTLFunction
}
public protocol MTLDevice: AnyObject {
  var maxBufferLength: Int { get }
  var maxThreadgroupMemoryLength: Int { get }
  var recommendedMaxWorkingSetSize: UInt64 { get }
  func makeBuffer(length: Int, options: MTLResourceOptions) -> MTLBuffer?
  func makeCommandQueue() -> MTLCommandQueue?
  func makeLibrary(URL: URL) throws -> MTLLibrary
  func makeComputePipelineState(function: MTLFunction) throws -> MTLComputePipelineState
}
public func MTLCreateSystemDefaultDevice() -> MTLDevice? { Mock() }

final class MockBuffer: MTLBuffer {
  let length: Int
  let memory: UnsafeMutableRawPointer
  var allocatedSize: Int { length }
  var gpuAddress: UInt64 { UInt64(UInt(bitPattern: memory)) }
  init(length: Int) {
    self.length = length
    memory = .allocate(byteCount: length, alignment: 16)
    memory.initializeMemory(as: UInt8.self, repeating: 0, count: length)
  }
  func contents() -> UnsafeMutableRawPointer { memory }
}

struct Fault: Error, CustomStringConvertible { let description = "the GPU faulted" }

/// Everything else.
public final class Mock: MTLDevice, MTLLibrary, MTLFunction, MTLComputePipelineState, MTLTexture,
  MTLSamplerState, MTLCommandQueue, MTLCommandBuffer, MTLComputeCommandEncoder
{
  nonisolated(unsafe) public static var bound: [Int: UnsafeMutableRawPointer] = [:]
  nonisolated(unsafe) public static var kernel = {}
  nonisolated(unsafe) public static var fails = false

  public let name: String
  public let maxBufferLength = 1 << 24, maxThreadgroupMemoryLength = 1 << 15
  public let recommendedMaxWorkingSetSize: UInt64 = 1 << 20
  public let maxTotalThreadsPerThreadgroup = 1024, staticThreadgroupMemoryLength = 0
  public let allocatedSize = 1024, usage = Usage()
  public let error: Error? = Fault()
  public var status: MTLCommandBufferStatus { Mock.fails ? .error : .completed }
  public var device: MTLDevice { self }
  public init(name: String = "") { self.name = name }

  public func makeCommandQueue() -> MTLCommandQueue? { self }
  public func makeLibrary(URL: URL) -> MTLLibrary { self }
  public func makeCommandBuffer() -> MTLCommandBuffer? { self }
  public func makeComputeCommandEncoder() -> MTLComputeCommandEncoder? { self }
  public func makeBuffer(length: Int, options: MTLResourceOptions) -> MTLBuffer? {
    MockBuffer(length: length)
  }
  public func makeFunction(name: String) -> MTLFunction? { Mock(name: name) }
  public func makeFunction(name: String, constantValues: MTLFunctionConstantValues) -> MTLFunction {
    print("specialise")
    return Mock(name: name)
  }
  public func makeComputePipelineState(function: MTLFunction) -> MTLComputePipelineState {
    Mock(name: function.name)
  }

  public func setComputePipelineState(_ pipeline: MTLComputePipelineState) {
    print((pipeline as! Mock).name, terminator: ": ")
  }
  public func setBuffer(_ buffer: MTLBuffer?, offset: Int, index: Int) {
    log("buffer", index)
    Mock.bound[index] = buffer!.contents() + offset
  }
  public func setBytes(_ bytes: UnsafeRawPointer, length: Int, index: Int) {
    log("\(length) bytes", index)
    Mock.bound[index] = MockBuffer(length: length).memory
    Mock.bound[index]!.copyMemory(from: bytes, byteCount: length)
  }
  public func setTexture(_ texture: MTLTexture?, index: Int) { log("texture", index) }
  public func setSamplerState(_ sampler: MTLSamplerState?, index: Int) { log("sampler", index) }
  public func setThreadgroupMemoryLength(_ length: Int, index: Int) { log("\(length) shared", index) }
  public func useResource(_ resource: MTLResource, usage: Usage) { print("use", terminator: ", ") }
  public func dispatchThreads(_ threads: MTLSize, threadsPerThreadgroup: MTLSize) {
    dispatch("threads", threads, threadsPerThreadgroup)
  }
  public func dispatchThreadgroups(_ groups: MTLSize, threadsPerThreadgroup: MTLSize) {
    dispatch("groups", groups, threadsPerThreadgroup)
  }
  public func endEncoding() {}
  public func commit() {}
  public func waitUntilCompleted() {}

  private func log(_ what: String, _ index: Int) { print(what, index, terminator: ", ") }
  private func dispatch(_ unit: String, _ size: MTLSize, _ group: MTLSize) {
    print(unit, size.width, size.height, size.depth, "by", group.width, group.height, group.depth)
    Mock.kernel()
  }
}
