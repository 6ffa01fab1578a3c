// A stand-in for the few parts of Metal that the bindings use.

#pragma once

#import <Foundation/Foundation.h>
#include <stdint.h>

typedef struct {
  NSUInteger width, height, depth;
} MTLSize;
static inline MTLSize MTLSizeMake(NSUInteger x, NSUInteger y, NSUInteger z) {
  return (MTLSize){x, y, z};
}

typedef enum { MTLDataTypeFloat, MTLDataTypeUInt } MTLDataType;
enum { MTLResourceStorageModeShared };
enum { MTLResourceUsageRead = 1, MTLResourceUsageWrite = 2 };
enum { MTLTextureUsageShaderWrite = 1 };
enum { MTLCommandBufferStatusCompleted, MTLCommandBufferStatusError };

@protocol MTLResource <NSObject>
@property(readonly) NSUInteger allocatedSize;
@end
@protocol MTLBuffer <MTLResource>
- (void *)contents;
@property(readonly) NSUInteger length;
@property(readonly) uint64_t gpuAddress;
@end
@protocol MTLTexture <MTLResource>
@property(readonly) NSUInteger usage;
@end
@protocol MTLSamplerState <NSObject>
@end
@protocol MTLFunction <NSObject>
@end
@protocol MTLComputePipelineState <NSObject>
@property(readonly) NSUInteger maxTotalThreadsPerThreadgroup, staticThreadgroupMemoryLength;
@end

@interface MTLFunctionConstantValues : NSObject
- (void)setConstantValue:(const void *)value type:(MTLDataType)type atIndex:(NSUInteger)index;
@end

@protocol MTLComputeCommandEncoder <NSObject>
- (void)setComputePipelineState:(id<MTLComputePipelineState>)pipeline;
- (void)setBuffer:(id<MTLBuffer>)buffer offset:(NSUInteger)offset atIndex:(NSUInteger)index;
- (void)setBytes:(const void *)bytes length:(NSUInteger)length atIndex:(NSUInteger)index;
- (void)setTexture:(id<MTLTexture>)texture atIndex:(NSUInteger)index;
- (void)setSamplerState:(id<MTLSamplerState>)sampler atIndex:(NSUInteger)index;
- (void)setThreadgroupMemoryLength:(NSUInteger)length atIndex:(NSUInteger)index;
- (void)useResource:(id<MTLResource>)resource usage:(NSUInteger)usage;
- (void)dispatchThreads:(MTLSize)threads threadsPerThreadgroup:(MTLSize)group;
- (void)dispatchThreadgroups:(MTLSize)groups threadsPerThreadgroup:(MTLSize)group;
- (void)endEncoding;
@end
@protocol MTLCommandBuffer <NSObject>
- (id<MTLComputeCommandEncoder>)computeCommandEncoder;
- (void)commit;
- (void)waitUntilCompleted;
@property(readonly) NSUInteger status;
@property(readonly) NSError *error;
@end
@protocol MTLCommandQueue <NSObject>
- (id<MTLCommandBuffer>)commandBuffer;
@end

@protocol MTLDevice;
@protocol MTLLibrary <NSObject>
@property(readonly) id<MTLDevice> device;
- (id<MTLFunction>)newFunctionWithName:(NSString *)name;
- (id<MTLFunction>)newFunctionWithName:(NSString *)name
                        constantValues:(MTLFunctionConstantValues *)values
                                 error:(NSError **)error;
@end
@protocol MTLDevice <NSObject>
@property(readonly) NSUInteger maxBufferLength, maxThreadgroupMemoryLength;
@property(readonly) uint64_t recommendedMaxWorkingSetSize;
- (id<MTLBuffer>)newBufferWithLength:(NSUInteger)length options:(NSUInteger)options;
- (id<MTLCommandQueue>)newCommandQueue;
- (id<MTLLibrary>)newLibraryWithURL:(NSURL *)url error:(NSError **)error;
- (id<MTLComputePipelineState>)newComputePipelineStateWithFunction:(id<MTLFunction>)function
                                                             error:(NSError **)error;
@end
id<MTLDevice> MTLCreateSystemDefaultDevice(void);

// For tests: what is bound at each buffer index, and what stands in for the next kernels.
extern void *mockBound[31];
extern void (*mockKernel)(void);
extern BOOL mockFails;
id mockTexture(void);
