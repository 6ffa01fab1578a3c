// The stand-in for Foundation, on GCC's runtime. Nothing is ever freed.

#import <Foundation/Foundation.h>
#include <objc/runtime.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

@implementation NSObject
+ (instancetype)new { return class_createInstance(self, 0); }
+ (Class)class { return self; }
- (BOOL)isKindOfClass:(Class)kind {
  Class own = object_getClass(self);
  while (own && own != kind)
    own = class_getSuperclass(own);
  return own != Nil;
}
- (BOOL)conformsToProtocol:(Protocol *)protocol {
  return class_conformsToProtocol(object_getClass(self), protocol);
}
@end

@implementation NSString
+ (instancetype)stringWithFormat:(NSString *)format, ... {
  NSString *made = [self new];
  size_t size;
  FILE *out = open_memstream((char **)&made->text, &size);
  va_list arguments;
  va_start(arguments, format);
  for (const char *at = format->text; *at; ++at) {
    if (*at != '%') {
      fputc(*at, out);
      continue;
    }
    char one[8] = {0};
    memcpy(one, at, strcspn(at, "@scxu") + 1);
    at += strlen(one) - 1;
    if (*at == '@')
      fputs(va_arg(arguments, NSString *)->text, out);
    else if (*at == 'c' || *at == 'x')
      fprintf(out, one, va_arg(arguments, int));
    else
      fprintf(out, one, va_arg(arguments, size_t));
  }
  va_end(arguments);
  fclose(out);
  return made;
}
+ (instancetype)stringWithUTF8String:(const char *)text { return [self stringWithFormat:@"%s", text]; }
- (const char *)UTF8String { return text; }
@end
@implementation NSConstantString
@end

@implementation NSNull
+ (NSNull *)null {
  static NSNull *only;
  return only ? only : (only = [self new]);
}
@end

@implementation NSData
+ (instancetype)dataWithBytes:(const void *)bytes length:(NSUInteger)length {
  NSMutableData *made = [NSMutableData new];
  [made appendBytes:bytes length:length];
  return made;
}
- (const void *)bytes { return start; }
- (NSUInteger)length { return size; }
@end
@implementation NSMutableData
+ (instancetype)dataWithLength:(NSUInteger)length {
  return [self dataWithBytes:calloc(length + 1, 1) length:length];
}
- (void)appendBytes:(const void *)bytes length:(NSUInteger)length {
  start = realloc(start, size + length + 1);
  memcpy(start + size, bytes, length);
  size += length;
}
- (void *)mutableBytes { return start; }
@end

@implementation NSArray
+ (instancetype)array {
  NSArray *made = [NSMutableArray new];
  made->items = [NSMutableData new];
  return made;
}
+ (instancetype)arrayWithObjects:(const id[])objects count:(NSUInteger)count {
  NSArray *made = [self array];
  [made->items appendBytes:objects length:count * sizeof(id)];
  return made;
}
- (id)objectAtIndex:(NSUInteger)index {
  if (index >= self.count)
    abort();
  return ((const id *)items.bytes)[index];
}
- (NSUInteger)count { return items.length / sizeof(id); }
@end
@implementation NSMutableArray
- (void)addObject:(id)object {
  if (!object)
    abort();
  [items appendBytes:&object length:sizeof object];
}
- (void)addObjectsFromArray:(NSArray *)others {
  for (NSUInteger index = 0; index < others.count; ++index)
    [self addObject:[others objectAtIndex:index]];
}
@end

@implementation NSMutableSet
+ (instancetype)setWithObject:(id)object {
  NSMutableSet *made = [self new];
  made->members = [NSMutableArray arrayWithObjects:&object count:1];
  return made;
}
- (void)addObject:(id)object { [members addObject:object]; }
- (BOOL)containsObject:(id)object {
  for (NSUInteger index = 0; index < members.count; ++index)
    if ([members objectAtIndex:index] == object)
      return YES;
  return NO;
}
@end

@implementation NSDictionary
+ (instancetype)dictionary {
  NSDictionary *made = [NSMutableDictionary new];
  made->keys = [NSMutableArray array];
  made->values = [NSMutableArray array];
  return made;
}
+ (instancetype)dictionaryWithObject:(id)object forKey:(id)key {
  NSMutableDictionary *made = [NSMutableDictionary dictionary];
  [made setObject:object forKey:key];
  return made;
}
- (id)objectForKey:(id)key {
  for (NSUInteger index = 0; index < keys.count; ++index)
    if (!strcmp([[keys objectAtIndex:index] UTF8String], [key UTF8String]))
      return [values objectAtIndex:index];
  return nil;
}
@end
@implementation NSMutableDictionary
- (void)setObject:(id)object forKey:(id)key {
  [keys addObject:key];
  [values addObject:object];
}
@end

NSString *const NSLocalizedDescriptionKey = @"description";
@implementation NSError
+ (instancetype)errorWithDomain:(NSString *)domain code:(NSInteger)code userInfo:(NSDictionary *)info {
  NSError *made = [self new];
  made->details = info;
  return made;
}
- (NSString *)localizedDescription { return [details objectForKey:NSLocalizedDescriptionKey]; }
@end
