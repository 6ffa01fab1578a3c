// The MSL library, against values worked out from the specification.
// RUN: kerf-run %s --metal=3.1 --threads=1 done=[false] | grep true
using namespace metal;
bool near(float a, float b) { return abs(a - b) < 1e-5; }
// The library's own sign is for floats only, which leaves room for this.
template <class T, class = enable_if_t<is_integral_v<T>>> T sign(T x) { return clamp(x, -1, 1); }

kernel void k(device bool *done) {
  float4 v = float4(float2(1, 2), 3, 4);
  v.zx += v.yy;
  assert(all(v == float4(3, 2, 5, 4)) && v.b == 5 && all(v.xxw * 2 == float3(6, 6, 8)));
  assert(all(clamp(v, 3, 4) == float4(3, 3, 4, 4)) && all(select(v, 0, v > 3).zw == 0));
  assert(all(cross(float3(1, 0, 0), packed_float3(0, 1, 0)) == float3(0, 0, 1)));
  assert(length(float2(3, 4)) == 5 && all(reflect(float2(1, -1), float2(0, 1)) == 1));
  assert(mix(2.0, 4.0, 0.25) == 2.5 && smoothstep(0.0, 2.0, 1.0) == 0.5 && sign(-2.0h) == -1);
  assert(near(sinpi(0.5), 1) && fract(-0.25) == 0.75 && round(2.5) == 3 && rint(2.5) == 2);
  int exponent;
  assert(frexp(48.0, exponent) == 0.75 && exponent == 6);
  float2x2 m(1, 2, 3, 4);
  assert(all(m * float2(1, 1) == float2(4, 6)) && all(float2(1, 1) * m == float2(3, 7)));
  assert(determinant(m * m) == 4 && determinant(float4x4(2)) == 16 && transpose(m)[0].y == 3);
  float2 row(1, 1);
  row *= m;
  assert(all(row == float2(3, 7)) && all(sign(int2(-4, 0)) == int2(-1, 0)));
  assert(clz(uchar(1)) == 7 && ctz(8ul) == 3 && popcount(short(-1)) == 16 && mulhi(-1, 1) == -1);
  assert(extract_bits(0xf0, 4, 4) == -1 && insert_bits(0u, 0xffu, 4, 4) == 0xf0);
  assert(addsat(uchar(200), uchar(100)) == 255 && subsat(INT_MIN, 1) == INT_MIN);
  assert(rotate(0x80000001u, 1u) == 3 && absdiff(-3, 4) == 7 && median3(5, 1, 3) == 3);
  assert(pack_float_to_unorm4x8(float4(1, 0, 0.5, 2)) == 0xff8000ff);
  assert(all(unpack_snorm2x16_to_float(0x80007fff) == float2(1, -1)));
  assert(2048.0h + half(v.y) / 2.0h == 2048 && bfloat(v.x + 254) == 256.0bf && half(1.5bf) == 1.5);
  assert(as_type<uint>(half2(1, 0)) == 0x3c00 && numeric_limits<short>::min() == -32768);
  *done = true;
}
