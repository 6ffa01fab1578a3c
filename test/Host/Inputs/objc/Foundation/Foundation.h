// A stand-in for the few parts of Foundation that the bindings use.

#pragma once

#include <objc/objc.h>
#include <stddef.h>

typedef unsigned long NSUInteger;
typedef long NSInteger;

@protocol NSObject
- (BOOL)isKindOfClass:(Class)kind;
- (BOOL)conformsToProtocol:(Protocol *)protocol;
@end

__attribute__((objc_root_class))
@interface NSObject <NSObject> {
  Class isa;
}
+ (instancetype)new;
+ (Class)class;
@end

@interface NSString : NSObject {
  const char *text;
  unsigned length;
}
+ (instancetype)stringWithFormat:(NSString *)format, ... __attribute__((format(NSString, 1, 2)));
+ (instancetype)stringWithUTF8String:(const char *)text;
@property(readonly) const char *UTF8String;
@end
@interface NSConstantString : NSString
@end

@interface NSURL : NSObject
+ (NSURL *)fileURLWithPath:(NSString *)path;
@end

@interface NSNull : NSObject
+ (NSNull *)null;
@end

@interface NSData : NSObject {
  char *start;
  NSUInteger size;
}
+ (instancetype)dataWithBytes:(const void *)bytes length:(NSUInteger)length;
@property(readonly) const void *bytes;
@property(readonly) NSUInteger length;
@end
@interface NSMutableData : NSData
+ (instancetype)dataWithLength:(NSUInteger)length;
- (void)appendBytes:(const void *)bytes length:(NSUInteger)length;
@property(readonly) void *mutableBytes;
@end

@interface NSArray<__covariant Item> : NSObject {
  NSMutableData *items;
}
+ (instancetype)array;
+ (instancetype)arrayWithObjects:(const Item[])objects count:(NSUInteger)count;
- (Item)objectAtIndex:(NSUInteger)index;
@property(readonly) NSUInteger count;
@end
@interface NSMutableArray<Item> : NSArray <Item>
- (void)addObject:(Item)object;
- (void)addObjectsFromArray:(NSArray<Item> *)others;
@end

@interface NSMutableSet : NSObject {
  NSMutableArray *members;
}
+ (instancetype)setWithObject:(id)object;
- (void)addObject:(id)object;
- (BOOL)containsObject:(id)object;
@end

@interface NSDictionary<Key, Item> : NSObject {
  NSMutableArray *keys, *values;
}
+ (instancetype)dictionary;
+ (instancetype)dictionaryWithObject:(Item)object forKey:(Key)key;
- (Item)objectForKey:(Key)key;
@end
@interface NSMutableDictionary<Key, Item> : NSDictionary <Key, Item>
- (void)setObject:(Item)object forKey:(Key)key;
@end

extern NSString *const NSLocalizedDescriptionKey;
@interface NSError : NSObject {
  NSDictionary *details;
}
+ (instancetype)errorWithDomain:(NSString *)domain code:(NSInteger)code userInfo:(NSDictionary *)info;
@property(readonly) NSString *localizedDescription;
@end
