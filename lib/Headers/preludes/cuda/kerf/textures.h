// Texture and surface objects. In kerf-run each is the address of a __kerf_image.

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };

#ifdef __KERF_EXECUTABLE__
template <class Type> __device__ auto __kerf_channel_of(Type *texel, int) -> decltype(texel->x);
template <class Type> __device__ Type __kerf_channel_of(Type *texel, long);

// A scalar or vector takes the first channels of a texel, each widened to 32 bits.
template <class Type> struct __kerf_texel_layout {
  using Channel = decltype(__kerf_channel_of((Type *)nullptr, 0));
  using Stored = decltype(+Channel());
  static constexpr int count = sizeof(Type) / sizeof(Channel);

  static __device__ Type load(const Stored *texel) {
    Type value = {};
    for (int i = 0; texel && i < count; ++i)
      ((Channel *)&value)[i] = texel[i];
    return value;
  }

  static __device__ Stored *locate(cudaSurfaceObject_t surface, int bytes, int y, int z, cudaSurfaceBoundaryMode mode) {
    auto *image = (const __kerf_image *)surface;
    if (bytes % int(sizeof(Type)))
      __kerf_fail("misaligned surface access: x counts bytes");
    int x = bytes / int(sizeof(Type));
    if (mode == cudaBoundaryModeClamp) {
      x = __kerf_address(x, image->width, __kerf_clamp);
      y = __kerf_address(y, image->height, __kerf_clamp);
      z = __kerf_address(z, image->depth, __kerf_clamp);
    }
    Stored *texel = __kerf_texel<Stored>(image, x, y, z);
    if (!texel && mode == cudaBoundaryModeTrap)
      __kerf_fail("surface access out of bounds");
    return texel;
  }

  static __device__ void store(Stored *texel, Type value) {
    for (int i = 0; texel && i < 4; ++i)
      texel[i] = i < count ? ((Channel *)&value)[i] : 0;
  }

  static __device__ Type sample(cudaTextureObject_t texture, int axes, float x, float y, float z) {
    auto *image = (const __kerf_image *)texture;
    // Linear memory has no address modes, and is zero beyond its end.
    if (axes == 0)
      return load(__kerf_texel<Stored>(image, int(x), 0, 0));
    Stored texel[4];
    __kerf_sample(image, axes, {x, y, z}, image->normalized, image->linear,
                  {image->address, image->address, image->address}, {0, 0, 0}, texel);
    return load(texel);
  }
};
#endif

#define __CUDA_LIST(...) __VA_ARGS__

#define __CUDA_TEXTURE(name, parameters, axes, ...) \
  template <class Type> __device__ Type name(cudaTextureObject_t texture, __CUDA_LIST parameters) \
      __KERF_BODY(return __kerf_texel_layout<Type>::sample(texture, axes, __VA_ARGS__)) \
  template <class Type> __device__ void name(Type *result, cudaTextureObject_t texture, __CUDA_LIST parameters) \
      __KERF_BODY(*result = __kerf_texel_layout<Type>::sample(texture, axes, __VA_ARGS__))
__CUDA_TEXTURE(tex1Dfetch, (int x), 0, float(x), 0, 0)
__CUDA_TEXTURE(tex1D, (float x), 1, x, 0, 0)
__CUDA_TEXTURE(tex2D, (float x, float y), 2, x, y, 0)
__CUDA_TEXTURE(tex3D, (float x, float y, float z), 3, x, y, z)
__CUDA_TEXTURE(tex1DLayered, (float x, int layer), 1, x, float(layer), 0)
__CUDA_TEXTURE(tex2DLayered, (float x, float y, int layer), 2, x, y, float(layer))
__CUDA_TEXTURE(tex1DLod, (float x, float lod), 1, x, 0, 0)
__CUDA_TEXTURE(tex2DLod, (float x, float y, float lod), 2, x, y, 0)
__CUDA_TEXTURE(tex3DLod, (float x, float y, float z, float lod), 3, x, y, z)
template <class Type> __device__ Type texCubemap(cudaTextureObject_t texture, float x, float y, float z);
template <class Type> __device__ Type tex2Dgather(cudaTextureObject_t texture, float x, float y, int component = 0);

#define __CUDA_SURFACE(name, parameters, ...) \
  template <class Type> __device__ Type name##read(cudaSurfaceObject_t surface, __CUDA_LIST parameters, \
                                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) \
      __KERF_BODY(using Layout = __kerf_texel_layout<Type>; return Layout::load(Layout::locate(surface, __VA_ARGS__, mode))) \
  template <class Type> __device__ void name##read(Type *result, cudaSurfaceObject_t surface, __CUDA_LIST parameters, \
                                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) \
      __KERF_BODY(using Layout = __kerf_texel_layout<Type>; *result = Layout::load(Layout::locate(surface, __VA_ARGS__, mode))) \
  template <class Type> __device__ void name##write(Type value, cudaSurfaceObject_t surface, __CUDA_LIST parameters, \
                                                    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) \
      __KERF_BODY(using Layout = __kerf_texel_layout<Type>; Layout::store(Layout::locate(surface, __VA_ARGS__, mode), value))
__CUDA_SURFACE(surf1D, (int x), x, 0, 0)
__CUDA_SURFACE(surf2D, (int x, int y), x, y, 0)
__CUDA_SURFACE(surf3D, (int x, int y, int z), x, y, z)
__CUDA_SURFACE(surf1DLayered, (int x, int layer), x, layer, 0)
__CUDA_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
