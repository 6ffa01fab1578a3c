// Plays the kernel's part through the device pointers, with the indexing that kerf emits.

#include "memory.cuh"
#include <cassert>
#include <cstdio>
#include <utility>

using namespace kerf::host;
template <typename T> using Vector = std::vector<T>;

static void builtInPlace() {
  Jagged<float> rows({3, nullRow, 0, 2});
  assert(allocations == 1 && rows.size() == 4 && rows[0][2] == 0);
  assert(rows[1].isNull() && !rows[2].isNull() && rows[2].size() == 0);
  rows[3][1] = 7;
  float *data = rows.device();
  unsigned *offsets = rows.deviceOffsets();
  assert(copies[cudaMemcpyHostToDevice] == 1 && offsets[1] == ~0U);
  data[offsets[3] + 1] *= 2;
  assert(std::as_const(rows)[3][1] == 14 && copies[cudaMemcpyDeviceToHost] == 1);
  rows.device();
  assert(copies[cudaMemcpyHostToDevice] == 1);
}

template <int Bits> static void threeLevels() {
  using Row = std::optional<Vector<short>>;
  using Nested = Vector<std::optional<Vector<Row>>>;
  Nested given{Vector<Row>{Vector<short>{1, 2}, {}}, {}, Vector<Row>{},
               Vector<Row>{Vector<short>{}, Vector<short>{3, 4, 5}}};
  auto cube = Jagged<short, 3, Bits>::from(given);
  assert(cube.template toNested<Nested>() == given);
  static_assert(sizeof *cube.deviceOffsets() == Bits / 8);
  assert(cube.device()[cube.deviceOffsets(1)[cube.deviceOffsets(0)[3] + 1] + 2] == 5);
  assert((cube.toNested() == Vector<Vector<Vector<short>>>{{{1, 2}, {}}, {}, {}, {{}, {3, 4, 5}}}));
}

static void movedRows() {
  auto rows = Jagged<int>::from({{}, {1, 2, 3}, {4}, {5, 6}, {7}});
  unsigned *offsets = rows.deviceOffsets();
  std::swap(offsets[0], offsets[2]);
  ++offsets[3];
  offsets[4] = ~0U;
  assert((rows.toNested() == Vector<Vector<int>>{{4}, {1, 2, 3}, {}, {6}, {}}));
  assert(rows[4].isNull());
}

static void alignedRows() {
  Jagged<float> rows({5, 1, 4}, {4, HostMemory::Pinned});
  assert(rows.deviceOffsets()[1] == 8 && rows.deviceOffsets()[2] == 12 && rows[0].size() == 5);
  assert(Jagged<float>(Lengths{}).toNested().empty());
}

template <typename Action> static void refused(Action action) {
  try {
    action();
    puts("accepted");
  } catch (const Error &error) {
    puts(error.what());
  }
}

int main() {
  builtInPlace();
  threeLevels<32>();
  threeLevels<64>();
  movedRows();
  alignedRows();
  assert(Buffer<int>::from({1, 2, 3}).device()[2] == 3);
  refused([] { Jagged<char>({1U << 31, 1U << 31}); });
  refused([] { Jagged<char>({1U << 31, (1U << 31) - 1}); });
  refused([] { Jagged<double, 2, 64>({nullRow - 1, 2}); });
  refused([] { Jagged<int, 3>::ofLevels({{2, 1}, {1, 1}}); });
  refused([] { Jagged<int, 3>::ofLevels({{1}, {1, 1}}); });
  refused([] { Jagged<int>({1, 1})[2]; });
  assert(allocations == 0);
}
