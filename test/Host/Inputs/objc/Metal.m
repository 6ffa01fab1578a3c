// The stand-in for Metal. It prints what is encoded, and calls `mockKernel` for each dispatch.

#import <Metal/Metal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *mockBound[31];
void (*mockKernel)(void);
BOOL mockFails;

@implementation MTLFunctionConstantValues
- (void)setConstantValue:(const void *)value type:(MTLDataType)type atIndex:(NSUInteger)index {
}
@end

@interface MockBuffer : NSObject <MTLBuffer> {
@public
  NSMutableData *data;
}
@end
@implementation MockBuffer
- (void *)contents { return data.mutableBytes; }
- (NSUInteger)length { return data.length; }
- (NSUInteger)allocatedSize { return data.length; }
- (uint64_t)gpuAddress { return (uintptr_t)data.bytes; }
@end

@interface MockTexture : NSObject <MTLTexture, MTLSamplerState>
@end
@implementation MockTexture
- (NSUInteger)usage { return 0; }
- (NSUInteger)allocatedSize { return 1024; }
@end
id mockTexture(void) { return [MockTexture new]; }

/// Everything else.
@interface Mock : NSObject <MTLDevice, MTLLibrary, MTLFunction, MTLComputePipelineState,
                            MTLCommandQueue, MTLCommandBuffer, MTLComputeCommandEncoder> {
  NSString *function;
}
@end
id<MTLDevice> MTLCreateSystemDefaultDevice(void) { return [Mock new]; }

static void dispatch(const char *unit, MTLSize size, MTLSize group) {
  printf("%s %lu %lu %lu by %lu %lu %lu\n", unit, size.width, size.height, size.depth, group.width,
         group.height, group.depth);
  if (mockKernel)
    mockKernel();
}

@implementation Mock
- (NSUInteger)maxBufferLength { return 1 << 24; }
- (NSUInteger)maxThreadgroupMemoryLength { return 1 << 15; }
- (uint64_t)recommendedMaxWorkingSetSize { return 1 << 20; }
- (NSUInteger)maxTotalThreadsPerThreadgroup { return 1024; }
- (NSUInteger)staticThreadgroupMemoryLength { return 0; }
- (id<MTLDevice>)device { return self; }
- (id<MTLCommandQueue>)newCommandQueue { return self; }
- (id<MTLLibrary>)newLibraryWithURL:(NSURL *)url error:(NSError **)error { return self; }
- (id<MTLCommandBuffer>)commandBuffer { return self; }
- (id<MTLComputeCommandEncoder>)computeCommandEncoder { return self; }

- (id<MTLBuffer>)newBufferWithLength:(NSUInteger)length options:(NSUInteger)options {
  MockBuffer *made = [MockBuffer new];
  made->data = [NSMutableData dataWithLength:length];
  return made;
}
- (id<MTLFunction>)newFunctionWithName:(NSString *)name {
  Mock *made = [Mock new];
  made->function = name;
  return made;
}
- (id<MTLFunction>)newFunctionWithName:(NSString *)name
                        constantValues:(MTLFunctionConstantValues *)values
                                 error:(NSError **)error {
  puts("specialise");
  return [self newFunctionWithName:name];
}
- (id<MTLComputePipelineState>)newComputePipelineStateWithFunction:(id<MTLFunction>)made
                                                             error:(NSError **)error {
  return (Mock *)made;
}

- (void)setComputePipelineState:(id<MTLComputePipelineState>)pipeline {
  printf("%s:", ((Mock *)pipeline)->function.UTF8String);
}
- (void)setBuffer:(id<MTLBuffer>)buffer offset:(NSUInteger)offset atIndex:(NSUInteger)index {
  printf(" buffer %lu,", index);
  mockBound[index] = (char *)buffer.contents + offset;
}
- (void)setBytes:(const void *)bytes length:(NSUInteger)length atIndex:(NSUInteger)index {
  printf(" %lu bytes %lu,", length, index);
  mockBound[index] = memcpy(malloc(length), bytes, length);
}
- (void)setTexture:(id<MTLTexture>)texture atIndex:(NSUInteger)index {
  printf(" texture %lu,", index);
}
- (void)setSamplerState:(id<MTLSamplerState>)sampler atIndex:(NSUInteger)index {
  printf(" sampler %lu,", index);
}
- (void)setThreadgroupMemoryLength:(NSUInteger)length atIndex:(NSUInteger)index {
  printf(" %lu shared %lu,", length, index);
}
- (void)useResource:(id<MTLResource>)resource usage:(NSUInteger)usage { printf(" use,"); }
- (void)dispatchThreads:(MTLSize)threads threadsPerThreadgroup:(MTLSize)group {
  dispatch(" threads", threads, group);
}
- (void)dispatchThreadgroups:(MTLSize)groups threadsPerThreadgroup:(MTLSize)group {
  dispatch(" groups", groups, group);
}
- (void)endEncoding {}
- (void)commit {}
- (void)waitUntilCompleted {}
- (NSUInteger)status {
  return mockFails ? MTLCommandBufferStatusError : MTLCommandBufferStatusCompleted;
}
- (NSError *)error {
  NSDictionary *info = [NSDictionary dictionaryWithObject:@"the GPU faulted"
                                                   forKey:NSLocalizedDescriptionKey];
  return [NSError errorWithDomain:@"mock" code:1 userInfo:info];
}
@end
