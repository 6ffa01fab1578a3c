#include "rows_bindings.cuh"
#include <cstdio>

using namespace kerf::host;

int main() try {
  // The rows are made from their lengths and filled in place.
  Jagged<float> rows({3, nullRow, 1, 4});
  Buffer<int> lengths(rows.size()), count(1);
  Buffer<float> sums(rows.size());
  for (size_t y = 0; y < rows.size(); ++y) {
    lengths[y] = rows[y].size();
    for (size_t x = 0; x < rows[y].size(); ++x)
      rows[y][x] = x + 1;
  }

  Blocks eachRow{unsigned(rows.size()), 64};
  kerf::launch::sum_rows(eachRow, rows, lengths.device(), sums.device(), count.device());
  kerf::launch::normalise(eachRow, rows, lengths.device(), sums.device());

  // Reading waits for the kernels, and copies back what they may have written.
  printf("%d values\n", count[0]);
  for (auto row : rows) {
    for (float value : row)
      printf("%.2f ", value);
    puts(row.isNull() ? "(null)" : "");
  }
  return count[0] == 8 && rows[0][2] == 0.5f && rows[3][3] == 0.4f ? 0 : 1;
} catch (const Error &error) {
  fprintf(stderr, "%s\n", error.what());
  return 1;
}
