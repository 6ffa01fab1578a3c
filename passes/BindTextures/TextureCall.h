// One call of CUDA's texture and surface functions.

#ifndef KERF_PASSES_BINDTEXTURES_TEXTURECALL_H
#define KERF_PASSES_BINDTEXTURES_TEXTURECALL_H

#include "kerf/Dialect/Ops.h"

namespace kerf {

struct TextureCall {
  /// Nothing if `op` is another builtin.
  static std::optional<TextureCall> of(BuiltinOp op);

  Value object() { return op.getArguments()[objectPosition]; }
  /// Whether what lies beyond the edge is left undefined or is zero, as it is in Metal.
  bool hasPlainBoundary();
  /// Replaces the call with Metal's, once its object is a texture. `sampler` may be null if unused.
  void lower(Value sampler);

  BuiltinOp op;
  /// MSL's name for the kind of texture.
  std::string shape;
  TextureAccess access = TextureAccess::Sample;
  /// The scalar or vector that is read or written.
  Type texel;
  unsigned axes = 1;
  bool isLayered = false, isSurface = false;
  /// A value to write, or a pointer to the result, comes before the object.
  unsigned objectPosition = 0;
};

/// The type in which MSL gives each channel of such a texel.
Type channelOf(Type texel);

} // namespace kerf

#endif // KERF_PASSES_BINDTEXTURES_TEXTURECALL_H
