// MSL's textures and samplers in CUDA. Sampling is done here rather than by the hardware, because
// CUDA fixes the sampler's settings when the host creates the texture.

#include "vectors.h"

namespace kerf {

// helper: kerf::sampler
enum class coord { normalized, pixel };
enum class filter { nearest, linear };
enum class mag_filter { nearest, linear };
enum class min_filter { nearest, linear };
enum class mip_filter { none, nearest, linear };
enum class address { clamp_to_edge, clamp_to_zero, clamp_to_border, repeat, mirrored_repeat };
enum class s_address { clamp_to_edge, clamp_to_zero, clamp_to_border, repeat, mirrored_repeat };
enum class t_address { clamp_to_edge, clamp_to_zero, clamp_to_border, repeat, mirrored_repeat };
enum class r_address { clamp_to_edge, clamp_to_zero, clamp_to_border, repeat, mirrored_repeat };

/// Made from its settings, in any order. Textures have one level, so only magnification matters.
struct sampler {
  bool normalized = true;
  bool linear = false;
  address edges[3] = {};

  template <typename... Settings> __host__ __device__ sampler(Settings... settings) {
    (set(settings), ...);
  }

private:
  __host__ __device__ void set(coord c) { normalized = c == coord::normalized; }
  __host__ __device__ void set(filter f) { linear = f == filter::linear; }
  __host__ __device__ void set(mag_filter f) { linear = f == mag_filter::linear; }
  __host__ __device__ void set(min_filter) {}
  __host__ __device__ void set(mip_filter) {}
  __host__ __device__ void set(address a) { edges[0] = edges[1] = edges[2] = a; }
  __host__ __device__ void set(s_address a) { edges[0] = address(a); }
  __host__ __device__ void set(t_address a) { edges[1] = address(a); }
  __host__ __device__ void set(r_address a) { edges[2] = address(a); }
};

// helper: kerf::extents
/// The last members of a texture, which stays a plain aggregate for the host to fill. The extent
/// after the last axis is the number of layers.
#define KERF_TEXTURE_EXTENTS                                                                       \
  unsigned width, height, depth;                                                                   \
  __device__ unsigned get_width(unsigned = 0) const { return width; }                              \
  __device__ unsigned get_height(unsigned = 0) const { return height; }                            \
  __device__ unsigned get_depth(unsigned = 0) const { return depth; }                              \
  __device__ unsigned get_array_size() const { return Axes == 1 ? height : depth; }                \
  __device__ unsigned get_num_mip_levels() const { return 1; }

// helper: kerf::texture1d kerf::texture2d kerf::texture3d kerf::texture1d_array
// kerf::texture2d_array; needs: kerf::vec kerf::sampler kerf::extents
enum class access { sample, read, write, read_write };
// clang-format off
template <typename T> struct texel_for { using type = ::float4; };
template <> struct texel_for<int> { using type = ::int4; };
template <> struct texel_for<short> { using type = ::int4; };
template <> struct texel_for<unsigned> { using type = ::uint4; };
template <> struct texel_for<unsigned short> { using type = ::uint4; };
// clang-format on

/// A kernel that only reads a texture uses `sampled`, an object with unnormalised coordinates and
/// point filtering. One that writes uses `surface`, over four 32-bit channels.
template <typename T, access Access, int Axes, bool Layered> struct texture {
  cudaTextureObject_t sampled;
  cudaSurfaceObject_t surface;
  KERF_TEXTURE_EXTENTS

  template <typename Position>
  __device__ vec<T, 4> read(Position at, unsigned layer = 0, unsigned = 0) const {
    return vec<T, 4>(fetch(located<int>(at, layer)));
  }

  template <typename Position>
  __device__ void write(vec<T, 4> value, Position position, unsigned layer = 0,
                        unsigned = 0) const {
    vec<int, 3> at = located<int>(position, layer);
    if (!holds(at))
      return;
    vec<channel, 4> wide(value);
    texel stored = {wide.x, wide.y, wide.z, wide.w};
    int x = at.x * sizeof stored;
    if constexpr (Axes == 3)
      surf3Dwrite(stored, surface, x, at.y, at.z);
    else if constexpr (Axes == 2 && Layered)
      surf2DLayeredwrite(stored, surface, x, at.y, at.z);
    else if constexpr (Axes == 2)
      surf2Dwrite(stored, surface, x, at.y);
    else if constexpr (Layered)
      surf1DLayeredwrite(stored, surface, x, at.y);
    else
      surf1Dwrite(stored, surface, x);
  }

  template <typename Position, typename Offset>
  __device__ auto sample(sampler how, Position position, Offset offset) const
      -> decltype(offset.x, vec<T, 4>()) {
    return sample(how, position, 0u, offset);
  }
  template <typename Position, typename Offset = vec<int, 3>>
  __device__ vec<T, 4> sample(sampler how, Position position, unsigned layer = 0,
                              Offset offset = Offset(0)) const {
    vec<float, 3> at = located<float>(position, min(layer, get_array_size() - 1));
    vec<int, 3> size(width, height, depth);
    for (int axis = 0; axis < Axes; ++axis)
      at[axis] = at[axis] * (how.normalized ? size[axis] : 1) - (how.linear ? 0.5f : 0.0f);
    vec<channel, 4> sum(0);
    for (int corner = 0; corner < (how.linear ? 1 << Axes : 1); ++corner) {
      vec<int, 3> near(at);
      float weight = 1.0f;
      for (int axis = 0; axis < Axes; ++axis) {
        float below = floorf(at[axis]);
        int above = corner >> axis & 1;
        weight *= above ? at[axis] - below : 1.0f - (at[axis] - below);
        near[axis] = wrapped(int(below) + above + offset[axis], size[axis], how.edges[axis]);
      }
      sum += how.linear ? vec<channel, 4>(vec<float, 4>(fetch(near)) * weight) : fetch(near);
    }
    return vec<T, 4>(sum);
  }

  __device__ vec<T, 4> gather(sampler how, vec<float, 2> position, vec<int, 2> offset,
                              int which = 0) const {
    return gather(how, position, 0u, offset, which);
  }
  /// One channel of the texels that linear filtering would weigh, anticlockwise from the lower
  /// left.
  __device__ vec<T, 4> gather(sampler how, vec<float, 2> position, unsigned layer = 0,
                              vec<int, 2> offset = vec<int, 2>(0), int which = 0) const {
    vec<float, 2> corner =
        position * (how.normalized ? vec<float, 2>(width, height) : vec<float, 2>(1.0f)) - 0.5f;
    how.normalized = how.linear = false;
    vec<T, 4> channels;
    for (int i = 0; i < 4; ++i)
      channels[i] =
          sample(how, corner, layer, offset + vec<int, 2>(i == 1 || i == 2, i < 2))[which];
    return channels;
  }

private:
  using texel = typename texel_for<T>::type;
  using channel = decltype(texel::x);

  template <typename C, typename Position>
  __device__ static vec<C, 3> located(Position position, unsigned layer) {
    vec<C, 3> at(0);
    if constexpr (Axes == 1)
      at.x = C(position);
    else
      for (int axis = 0; axis < Axes; ++axis)
        at[axis] = C(position[axis]);
    if constexpr (Layered)
      at[Axes] = C(layer);
    return at;
  }

  __device__ static int wrapped(int at, int size, address mode) {
    if (mode == address::clamp_to_edge)
      return min(max(at, 0), size - 1);
    if (mode != address::repeat && mode != address::mirrored_repeat)
      return at;
    int period = mode == address::repeat ? size : 2 * size;
    at = (at % period + period) % period;
    return at < size ? at : period - 1 - at;
  }

  __device__ bool holds(vec<int, 3> at) const {
    return unsigned(at.x) < width && (Axes + Layered < 2 || unsigned(at.y) < height) &&
           (Axes + Layered < 3 || unsigned(at.z) < depth);
  }

  __device__ vec<channel, 4> fetch(vec<int, 3> at) const {
    if (!holds(at))
      return vec<channel, 4>(0);
    texel got;
    if constexpr (Access == access::read_write) {
      int x = at.x * sizeof got;
      if constexpr (Axes == 3)
        got = surf3Dread<texel>(surface, x, at.y, at.z);
      else if constexpr (Axes == 2 && Layered)
        got = surf2DLayeredread<texel>(surface, x, at.y, at.z);
      else if constexpr (Axes == 2)
        got = surf2Dread<texel>(surface, x, at.y);
      else if constexpr (Layered)
        got = surf1DLayeredread<texel>(surface, x, at.y);
      else
        got = surf1Dread<texel>(surface, x);
    } else {
      vec<float, 3> centre = vec<float, 3>(at) + 0.5f;
      if constexpr (Axes == 3)
        got = tex3D<texel>(sampled, centre.x, centre.y, centre.z);
      else if constexpr (Axes == 2 && Layered)
        got = tex2DLayered<texel>(sampled, centre.x, centre.y, at.z);
      else if constexpr (Axes == 2)
        got = tex2D<texel>(sampled, centre.x, centre.y);
      else if constexpr (Layered)
        got = tex1DLayered<texel>(sampled, centre.x, at.y);
      else
        got = tex1D<texel>(sampled, centre.x);
    }
    return {got.x, got.y, got.z, got.w};
  }
};
template <typename T, access A> using texture1d = texture<T, A, 1, false>;
template <typename T, access A> using texture2d = texture<T, A, 2, false>;
template <typename T, access A> using texture3d = texture<T, A, 3, false>;
template <typename T, access A> using texture1d_array = texture<T, A, 1, true>;
template <typename T, access A> using texture2d_array = texture<T, A, 2, true>;

// helper: kerf::is_null_texture
/// For no texture, the host passes one of all zeros.
template <typename Texture> __device__ bool is_null_texture(const Texture &texture) {
  return texture.width == 0;
}

// helper: kerf::depth2d kerf::texturecube; needs: kerf::texture2d
#define KERF_TEXTURE_AS_BASE                                                                       \
  __device__ unsigned get_width(unsigned = 0) const { return this->width; }                        \
  __device__ unsigned get_height(unsigned = 0) const { return this->height; }                      \
  __device__ unsigned get_num_mip_levels() const { return 1; }

/// The depth is the first channel.
template <typename T, access A> struct depth2d : texture2d<T, A> {
  KERF_TEXTURE_AS_BASE
  template <typename... Operands> __device__ T read(Operands... operands) const {
    return texture2d<T, A>::read(operands...).x;
  }
  template <typename... Operands> __device__ T sample(Operands... operands) const {
    return texture2d<T, A>::sample(operands...).x;
  }
  __device__ vec<T, 4> gather(sampler how, vec<float, 2> position,
                              vec<int, 2> offset = vec<int, 2>(0)) const {
    return texture2d<T, A>::gather(how, position, offset);
  }
};

/// The layers are the faces +x, -x, +y, -y, +z and -z. Filtering stops at the edge of a face.
template <typename T, access A> struct texturecube : texture2d_array<T, A> {
  KERF_TEXTURE_AS_BASE
  template <typename... Operands> __device__ vec<T, 4> read(Operands... operands) const {
    return texture2d_array<T, A>::read(operands...);
  }
  template <typename... Operands>
  __device__ void write(vec<T, 4> value, Operands... operands) const {
    texture2d_array<T, A>::write(value, operands...);
  }
  __device__ vec<T, 4> sample(sampler how, vec<float, 3> to) const {
    float x = fabsf(to.x), y = fabsf(to.y), z = fabsf(to.z);
    int axis = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
    float across = axis == 0 ? -to.z / to.x : axis == 1 ? to.x / y : to.x / to.z;
    float down = axis == 0 ? -to.y / x : axis == 1 ? to.z / to.y : -to.y / z;
    return texture2d_array<T, A>::sample(sampler(how.linear ? filter::linear : filter::nearest),
                                         vec<float, 2>(across, down) * 0.5f + 0.5f,
                                         2u * axis + (to[axis] < 0));
  }
};
#undef KERF_TEXTURE_AS_BASE

// helper: kerf::linear_texture1d kerf::linear_texture2d kerf::linear_texture3d
// kerf::linear_texture1d_array kerf::linear_texture2d_array; needs: kerf::vec kerf::extents
/// A texture of `int` or `unsigned` that can have atomics, which a surface cannot. `texels` has
/// four channels for each, with x varying fastest. Atomics work on the first.
template <typename T, int Axes, bool Layered> struct linear_texture {
  T *texels;
  KERF_TEXTURE_EXTENTS

  template <typename Position>
  __device__ vec<T, 4> read(Position at, unsigned layer = 0, unsigned = 0) const {
    T *texel = find(at, layer);
    return texel ? vec<T, 4>(texel[0], texel[1], texel[2], texel[3]) : vec<T, 4>(0);
  }
  template <typename Position>
  __device__ void write(vec<T, 4> value, Position at, unsigned layer = 0, unsigned = 0) const {
    if (T *texel = find(at, layer))
      for (int channel = 0; channel < 4; ++channel)
        texel[channel] = value[channel];
  }

#define KERF_TEXEL_UPDATE(name, atomic)                                                            \
  template <typename Position>                                                                     \
  __device__ vec<T, 4> name(Position at, unsigned layer, vec<T, 4> operand) const {                \
    T *texel = find(at, layer);                                                                    \
    return vec<T, 4>(texel ? atomic(texel, operand.x) : 0, 0, 0, 1);                               \
  }                                                                                                \
  template <typename Position> __device__ vec<T, 4> name(Position at, vec<T, 4> operand) const {   \
    return name(at, 0, operand);                                                                   \
  }
  KERF_TEXEL_UPDATE(atomic_exchange, atomicExch)
  KERF_TEXEL_UPDATE(atomic_fetch_add, atomicAdd)
  KERF_TEXEL_UPDATE(atomic_fetch_sub, atomicSub)
  KERF_TEXEL_UPDATE(atomic_fetch_and, atomicAnd)
  KERF_TEXEL_UPDATE(atomic_fetch_or, atomicOr)
  KERF_TEXEL_UPDATE(atomic_fetch_xor, atomicXor)
  KERF_TEXEL_UPDATE(atomic_fetch_min, atomicMin)
  KERF_TEXEL_UPDATE(atomic_fetch_max, atomicMax)
#undef KERF_TEXEL_UPDATE

  template <typename Position>
  __device__ vec<T, 4> atomic_load(Position at, unsigned layer = 0) const {
    volatile T *texel = find(at, layer);
    return vec<T, 4>(texel ? T(*texel) : 0, 0, 0, 1);
  }
  template <typename Position>
  __device__ void atomic_store(vec<T, 4> value, Position at, unsigned layer = 0) const {
    atomic_exchange(at, layer, value);
  }
  template <typename Position>
  __device__ bool atomic_compare_exchange_weak(Position at, unsigned layer, vec<T, 4> *expected,
                                               vec<T, 4> desired) const {
    T *texel = find(at, layer), wanted = expected->x;
    *expected = vec<T, 4>(texel ? atomicCAS(texel, wanted, desired.x) : 0, 0, 0, 1);
    return expected->x == wanted;
  }
  template <typename Position>
  __device__ bool atomic_compare_exchange_weak(Position at, vec<T, 4> *expected,
                                               vec<T, 4> desired) const {
    return atomic_compare_exchange_weak(at, 0, expected, desired);
  }

private:
  /// Null outside the texture.
  template <typename Position> __device__ T *find(Position position, unsigned layer) const {
    unsigned at[3] = {};
    if constexpr (Axes == 1)
      at[0] = position;
    else
      for (int axis = 0; axis < Axes; ++axis)
        at[axis] = position[axis];
    if constexpr (Layered)
      at[Axes] = layer;
    if (at[0] >= width || at[1] >= height || at[2] >= depth)
      return nullptr;
    return texels + 4 * ((size_t(at[2]) * height + at[1]) * width + at[0]);
  }
};
template <typename T> using linear_texture1d = linear_texture<T, 1, false>;
template <typename T> using linear_texture2d = linear_texture<T, 2, false>;
template <typename T> using linear_texture3d = linear_texture<T, 3, false>;
template <typename T> using linear_texture1d_array = linear_texture<T, 1, true>;
template <typename T> using linear_texture2d_array = linear_texture<T, 2, true>;

// end of helpers

} // namespace kerf
