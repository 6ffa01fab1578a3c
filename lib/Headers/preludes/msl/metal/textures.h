// Samplers and textures. kerf-run executes 1-D, 2-D, 3-D, array, cube and 2-D depth textures of one
// mip level; the rest are only declared.

namespace metal {

enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };

enum class coord { normalized, pixel };
enum class filter { nearest, linear, bicubic };
enum class min_filter { nearest, linear, bicubic };
enum class mag_filter { nearest, linear, bicubic };
enum class mip_filter { none, nearest, linear };
#define __MSL_ADDRESS_MODES { repeat, clamp_to_edge, mirrored_repeat, clamp_to_zero, clamp_to_border }
enum class address __MSL_ADDRESS_MODES;
enum class s_address __MSL_ADDRESS_MODES;
enum class t_address __MSL_ADDRESS_MODES;
enum class r_address __MSL_ADDRESS_MODES;
enum class border_color { transparent_black, opaque_black, opaque_white };
enum class compare_func { never, less, less_equal, greater, greater_equal, equal, not_equal, always };

struct max_anisotropy { constexpr max_anisotropy(int ratio) {} };
struct lod_clamp { constexpr lod_clamp(float low, float high) {} };
struct level { constexpr level(float lod) {} };
struct bias { constexpr bias(float value) {} };
struct min_lod_clamp { constexpr min_lod_clamp(float lod) {} };
struct gradient2d { template <class V> gradient2d(V dx, V dy) {} };
struct gradient3d { template <class V> gradient3d(V dx, V dy) {} };
struct gradientcube { template <class V> gradientcube(V dx, V dy) {} };

struct sampler {
  bool normalized = true;
  bool linear = false;
  // Values of `address`, by axis.
  uint s = 1, t = 1, r = 1;

  constexpr sampler() {}
  template <class... Options> constexpr explicit sampler(Options... options) { (__set(options), ...); }

  constexpr void __set(coord value) { normalized = value == coord::normalized; }
  constexpr void __set(filter value) { linear = value != filter::nearest; }
  // A compute kernel has no derivatives, so it always magnifies.
  constexpr void __set(mag_filter value) { linear = value != mag_filter::nearest; }
  constexpr void __set(address value) { s = t = r = uint(value); }
  constexpr void __set(s_address value) { s = uint(value); }
  constexpr void __set(t_address value) { t = uint(value); }
  constexpr void __set(r_address value) { r = uint(value); }
  template <class Other> constexpr void __set(Other) {}
};

#ifdef __KERF_EXECUTABLE__
template <class T>
using __channel = conditional_t<__is_floating_point(T), float, conditional_t<__is_signed(T), int, uint>>;

template <class T, class Position> __channel<T> *__texel(const __kerf_image *image, Position at, uint layer) {
  uint position[4] = {};
  for (int i = 0; i < __width<Position>; ++i)
    position[i] = __component(at, i);
  position[__width<Position>] = layer;
  return __kerf_texel<__channel<T>>(image, position[0], position[1], position[2]);
}

template <class T, class Position> vec<T, 4> __read(const __kerf_image *image, Position at, uint layer) {
  __channel<T> *texel = __texel<T>(image, at, layer);
  return texel ? vec<T, 4>(texel[0], texel[1], texel[2], texel[3]) : vec<T, 4>(0);
}

template <class T, class Position> void __write(const __kerf_image *image, vec<T, 4> color, Position at, uint layer) {
  if (__channel<T> *texel = __texel<T>(image, at, layer))
    for (int i = 0; i < 4; ++i)
      texel[i] = color[i];
}

// Atomics are on a format of one channel. `update` is given that, and returns what it held.
template <class T, class Position, class Update>
vec<T, 4> __update(const __kerf_image *image, Position at, uint layer, Update update) {
  __channel<T> *texel = __texel<T>(image, at, layer);
  return vec<T, 4>(texel ? update(texel) : 0, 0, 0, 1);
}

template <class T, class Position>
bool __compare_exchange(const __kerf_image *image, Position at, uint layer, vec<T, 4> *expected, T desired) {
  __channel<T> wanted = (*expected)[0];
  *expected = __update<T>(image, at, layer, [&](__channel<T> *texel) {
    __channel<T> seen = wanted;
    __atomic_compare_exchange_n(texel, &seen, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return seen;
  });
  return (*expected)[0] == wanted;
}

template <class T, class Position, class Offset>
vec<T, 4> __sample(const __kerf_image *image, sampler state, Position at, uint layer, Offset by) {
  float position[3] = {};
  int offset[3] = {};
  for (int i = 0; i < 3; ++i) {
    position[i] = i < __width<Position> ? __component(at, i) : i == __width<Position> ? layer : 0;
    offset[i] = i < __width<Position> ? __component(by, i) : 0;
  }
  const uint border = __kerf_border;
  const uint modes[3] = {min(state.s, border), min(state.t, border), min(state.r, border)};
  __channel<T> color[4];
  __kerf_sample(image, __width<Position>, position, state.normalized, state.linear, modes, offset, color);
  return vec<T, 4>(color[0], color[1], color[2], color[3]);
}

// One channel of the four texels that linear filtering would weigh, anticlockwise from the lower left.
template <class T>
vec<T, 4> __gather(const __kerf_image *image, sampler state, float2 at, uint layer, int2 offset, component which) {
  float2 corner = at * (state.normalized ? float2(image->width, image->height) : float2(1)) - 0.5f;
  state.normalized = state.linear = false;
  __MSL_EACH(__exactly<decltype(vec<T, 4>())>,
             __sample<T>(image, state, corner, layer, offset + int2(i == 1 || i == 2, i < 2))[int(which)])
}

// Filtering stops at the edge of a face.
template <class T> vec<T, 4> __sample_cube(const __kerf_image *image, sampler state, float3 to) {
  float3 size = abs(to);
  int axis = size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x;
  const float2 onFaces[6] = {{-to.z, -to.y}, {to.z, -to.y}, {to.x, to.z}, {to.x, -to.z}, {to.x, -to.y}, {-to.x, -to.y}};
  uint face = 2 * axis + (to[axis] < 0);
  state.__set(address::clamp_to_edge);
  state.normalized = true;
  return __sample<T>(image, state, onFaces[face] / size[axis] * 0.5f + 0.5f, face, 0);
}
#endif

#define __MSL_TEXTURE(name) \
  template <class T, access Access = access::sample, memory_coherence = memory_coherence_threadgroup> struct name

#define __MSL_TEXTURE_QUERIES(layers) \
  const __kerf_image *__image; \
  uint get_width(uint lod = 0) const __KERF_BODY(return __image->width) \
  uint get_height(uint lod = 0) const __KERF_BODY(return __image->height) \
  uint get_depth(uint lod = 0) const __KERF_BODY(return __image->depth) \
  uint get_array_size() const __KERF_BODY(return __image->layers) \
  uint get_num_mip_levels() const { return 1; } \
  uint get_num_samples() const; \
  void fence() const __KERF_BODY() \
  template <class... Operands> void atomic_min(Operands...) const; \
  template <class... Operands> void atomic_max(Operands...) const;

// The variadic arguments of these macros are the layer parameter, after a comma, or nothing.
#define __MSL_TEXEL_UPDATE(name, builtin, Position, layer, ...) \
  vec<T, 4> atomic_##name(Position position __VA_ARGS__, vec<T, 4> operand) const \
      __KERF_BODY(return __update<T>(__image, position, layer, \
                                     [&](auto *texel) { return __atomic_##builtin(texel, operand[0], __ATOMIC_RELAXED); }))

#define __MSL_TEXEL_ACCESS(Position, Lod, layer, ...) \
  __MSL_TEXEL_UPDATE(exchange, exchange_n, Position, layer, __VA_ARGS__) \
  __MSL_TEXEL_UPDATE(fetch_add, fetch_add, Position, layer, __VA_ARGS__) \
  __MSL_TEXEL_UPDATE(fetch_sub, fetch_sub, Position, layer, __VA_ARGS__) \
  __MSL_TEXEL_UPDATE(fetch_and, fetch_and, Position, layer, __VA_ARGS__) \
  __MSL_TEXEL_UPDATE(fetch_or, fetch_or, Position, layer, __VA_ARGS__) \
  __MSL_TEXEL_UPDATE(fetch_xor, fetch_xor, Position, layer, __VA_ARGS__) \
  __MSL_TEXEL_UPDATE(fetch_min, fetch_min, Position, layer, __VA_ARGS__) \
  __MSL_TEXEL_UPDATE(fetch_max, fetch_max, Position, layer, __VA_ARGS__) \
  vec<T, 4> atomic_load(Position position __VA_ARGS__) const \
      __KERF_BODY(return __update<T>(__image, position, layer, [](auto *texel) { return __atomic_load_n(texel, __ATOMIC_RELAXED); })) \
  void atomic_store(vec<T, 4> color, Position position __VA_ARGS__) const \
      __KERF_BODY(__update<T>(__image, position, layer, [&](auto *texel) { return __atomic_exchange_n(texel, color[0], __ATOMIC_RELAXED); })) \
  bool atomic_compare_exchange_weak(Position position __VA_ARGS__, vec<T, 4> *expected, vec<T, 4> desired) const \
      __KERF_BODY(return __compare_exchange<T>(__image, position, layer, expected, desired[0])) \
  vec<T, 4> read(Position position __VA_ARGS__, Lod lod = 0) const \
      __KERF_BODY(return __read<T>(__image, position, layer)) \
  void write(vec<T, 4> color, Position position __VA_ARGS__, Lod lod = 0) const \
      __KERF_BODY(__write(__image, color, position, layer))

#define __MSL_SAMPLE_WITH(Option, Position, Offset, layer, ...) \
  vec<T, 4> sample(sampler state, Position position __VA_ARGS__, Option option, Offset offset = 0) const \
      __KERF_BODY(return __sample<T>(__image, state, position, layer, offset))

#define __MSL_SAMPLING(Position, Offset, Gradient, layer, ...) \
  vec<T, 4> sample(sampler state, Position position __VA_ARGS__, Offset offset = 0) const \
      __KERF_BODY(return __sample<T>(__image, state, position, layer, offset)) \
  __MSL_SAMPLE_WITH(level, Position, Offset, layer, __VA_ARGS__) \
  __MSL_SAMPLE_WITH(bias, Position, Offset, layer, __VA_ARGS__) \
  __MSL_SAMPLE_WITH(min_lod_clamp, Position, Offset, layer, __VA_ARGS__) \
  __MSL_SAMPLE_WITH(Gradient, Position, Offset, layer, __VA_ARGS__)

#define __MSL_GATHER(layer, ...) \
  vec<T, 4> gather(sampler state, float2 position __VA_ARGS__, int2 offset = 0, component which = component::x) const \
      __KERF_BODY(return __gather<T>(__image, state, position, layer, offset, which))

__MSL_TEXTURE(texture1d) {
  __MSL_TEXTURE_QUERIES(height)
  __MSL_TEXEL_ACCESS(uint, uint, 0)
  vec<T, 4> sample(sampler state, float position) const __KERF_BODY(return __sample<T>(__image, state, position, 0, 0))
};

__MSL_TEXTURE(texture1d_array) {
  __MSL_TEXTURE_QUERIES(height)
  __MSL_TEXEL_ACCESS(uint, uint, layer, , uint layer)
  vec<T, 4> sample(sampler state, float position, uint layer) const
      __KERF_BODY(return __sample<T>(__image, state, position, layer, 0))
};

__MSL_TEXTURE(texture_buffer) {
  __MSL_TEXTURE_QUERIES(height)
  __MSL_TEXEL_ACCESS(uint, uint, 0)
};

__MSL_TEXTURE(texture2d) {
  __MSL_TEXTURE_QUERIES(depth)
  __MSL_TEXEL_ACCESS(uint2, uint, 0)
  __MSL_TEXEL_ACCESS(ushort2, ushort, 0)
  __MSL_SAMPLING(float2, int2, gradient2d, 0)
  __MSL_GATHER(0)
};

__MSL_TEXTURE(texture2d_array) {
  __MSL_TEXTURE_QUERIES(depth)
  __MSL_TEXEL_ACCESS(uint2, uint, layer, , uint layer)
  __MSL_TEXEL_ACCESS(ushort2, uint, layer, , uint layer)
  __MSL_SAMPLING(float2, int2, gradient2d, layer, , uint layer)
  __MSL_GATHER(layer, , uint layer)
};

__MSL_TEXTURE(texture3d) {
  __MSL_TEXTURE_QUERIES(depth)
  __MSL_TEXEL_ACCESS(uint3, uint, 0)
  __MSL_TEXEL_ACCESS(ushort3, ushort, 0)
  __MSL_SAMPLING(float3, int3, gradient3d, 0)
};

__MSL_TEXTURE(texturecube) {
  __MSL_TEXTURE_QUERIES(depth)
  __MSL_TEXEL_ACCESS(uint2, uint, face, , uint face)
  __MSL_TEXEL_ACCESS(ushort2, uint, face, , uint face)
  template <class... Options> vec<T, 4> sample(sampler state, float3 direction, Options...) const
      __KERF_BODY(return __sample_cube<T>(__image, state, direction))
  template <class... Operands> vec<T, 4> gather(sampler, Operands...) const;
};

__MSL_TEXTURE(depth2d) {
  __MSL_TEXTURE_QUERIES(depth)
  T read(uint2 position, uint lod = 0) const __KERF_BODY(return __read<T>(__image, position, 0)[0])
  T read(ushort2 position, uint lod = 0) const __KERF_BODY(return __read<T>(__image, position, 0)[0])
  template <class... Options> T sample(sampler state, float2 position, Options... options) const
      __KERF_BODY(return texture2d<T>{__image}.sample(state, position, options...)[0])
  vec<T, 4> gather(sampler state, float2 position, int2 offset = 0) const
      __KERF_BODY(return __gather<T>(__image, state, position, 0, offset, component::x))
  template <class... Operands> void write(T depth, Operands...) const;
  template <class... Operands> T sample_compare(sampler, Operands...) const;
  template <class... Operands> vec<T, 4> gather_compare(sampler, Operands...) const;
};

#define __MSL_DECLARED_TEXTURE(name, ...) \
  __MSL_TEXTURE(name) { \
    __MSL_TEXTURE_QUERIES(depth) \
    template <class... Operands> vec<T, 4> atomic_load(Operands...) const; \
    template <class... Operands> void atomic_store(Operands...) const; \
    template <class... Operands> vec<T, 4> atomic_exchange(Operands...) const; \
    template <class... Operands> bool atomic_compare_exchange_weak(Operands...) const; \
    template <class... Operands> vec<T, 4> atomic_fetch_add(Operands...) const; \
    template <class... Operands> vec<T, 4> atomic_fetch_sub(Operands...) const; \
    template <class... Operands> vec<T, 4> atomic_fetch_and(Operands...) const; \
    template <class... Operands> vec<T, 4> atomic_fetch_or(Operands...) const; \
    template <class... Operands> vec<T, 4> atomic_fetch_xor(Operands...) const; \
    template <class... Operands> vec<T, 4> atomic_fetch_min(Operands...) const; \
    template <class... Operands> vec<T, 4> atomic_fetch_max(Operands...) const; \
    template <class... Operands> __VA_ARGS__ read(Operands...) const; \
    template <class... Operands> void write(__VA_ARGS__ color, Operands...) const; \
    template <class... Operands> __VA_ARGS__ sample(sampler, Operands...) const; \
    template <class... Operands> T sample_compare(sampler, Operands...) const; \
    template <class... Operands> vec<T, 4> gather(sampler, Operands...) const; \
    template <class... Operands> vec<T, 4> gather_compare(sampler, Operands...) const; \
  };
__MSL_DECLARED_TEXTURE(texturecube_array, vec<T, 4>)
__MSL_DECLARED_TEXTURE(texture2d_ms, vec<T, 4>)
__MSL_DECLARED_TEXTURE(texture2d_ms_array, vec<T, 4>)
__MSL_DECLARED_TEXTURE(depth2d_array, T)
__MSL_DECLARED_TEXTURE(depth2d_ms, T)
__MSL_DECLARED_TEXTURE(depth2d_ms_array, T)
__MSL_DECLARED_TEXTURE(depthcube, T)
__MSL_DECLARED_TEXTURE(depthcube_array, T)

template <class Texture> bool is_null_texture(Texture texture) __KERF_BODY(return !texture.__image)

// For fragment functions, which kerf passes through.
void discard_fragment();
template <class T> T dfdx(T value);
template <class T> T dfdy(T value);
template <class T> T fwidth(T value);
uint get_num_samples();
float2 get_sample_position(uint index);

}
