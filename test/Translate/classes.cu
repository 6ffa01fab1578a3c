// Constructors, methods, operators, bases, enums, unions, namespaces and lambdas.
// RUN: %differential %s --grid=1 --block=6 out=zeros:6

namespace geometry {
enum class Side : unsigned char { Left = 2, Right = 5 };
struct Point {
  float x = 1, y;
  __device__ Point(float y) : y(y) {}
  __device__ Point operator+(const Point &o) const { return Point(x + o.x + y * o.y); }
  __device__ Point &scale(float by) { x *= by; y *= by; return *this; }
  __device__ float operator[](int i) const { return i ? y : x; }
  __device__ explicit operator int() const { return int(x + y); }
};
struct Tagged : Point {
  Side side;
  __device__ Tagged(float y, Side side) : Point(y), side(side) {}
};
} // namespace geometry
union Bits { float real; unsigned word; };

__global__ void classes(float *out) {
  using namespace geometry;
  int t = threadIdx.x, calls = 0;
  Tagged a(t, t % 2 ? Side::Left : Side::Right);
  auto weigh = [&calls, t](const Point &p) { ++calls; return p[0] + t * p[1]; };
  Bits bits{1.0f};
  bits.word += 1u << 23;
  float first = weigh(a + Point(3).scale(2));
  out[t] = first + int(a) + int(a.side) * calls + bits.real;
}
