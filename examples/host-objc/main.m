// Not yet run on a Mac. It takes the path of the Metal library that the build makes.

#import "rows_bindings.h"
#include <stdio.h>

static BOOL run(const char *path, NSError **error) {
  id<MTLDevice> device = MTLCreateSystemDefaultDevice();
  NSURL *url = [NSURL fileURLWithPath:[NSString stringWithUTF8String:path]];
  id<MTLLibrary> library = [device newLibraryWithURL:url error:error];
  KerfRows_Kernels kernels;
  if (!library || !KerfRows_Load(&kernels, library, nil, error))
    return NO;

  // The rows are made from their lengths and filled in place. The second is null.
  enum { count = 4 };
  const size_t shape[count] = {3, KerfNullRow, 1, 4};
  KerfRows_FloatRows table;
  id<MTLBuffer> lengths = KerfBufferMake(device, count * sizeof(uint32_t), error);
  id<MTLBuffer> total = KerfBufferMake(device, sizeof(float), error);
  if (!lengths || !total || !KerfRows_FloatRowsMake(&table, device, count, shape, count, 1, error))
    return NO;
  for (size_t y = 0; y < count; ++y) {
    ((uint32_t *)lengths.contents)[y] = table.rows[y] ? (uint32_t)shape[y] : 0;
    for (size_t x = 0; table.rows[y] && x < shape[y]; ++x)
      table.rows[y][x] = x + 1;
  }

  KerfThreads launch = {MTLSizeMake(4, count, 1), MTLSizeMake(8, 8, 1), nil};
  if (!KerfRows_scale(&kernels, launch, table, lengths, 2, total, error))
    return NO;
  printf("%g %g\n", table.rows[3][3], *(float *)total.contents); // 8 and 34
  return YES;
}

int main(int argc, char **argv) {
  @autoreleasepool {
    NSError *error = nil;
    if (argc == 2 && run(argv[1], &error))
      return 0;
    fprintf(stderr, "%s\n",
            error ? error.localizedDescription.UTF8String
                  : "this needs a Metal device, and the path of rows.metallib");
    return 1;
  }
}
