// A pointer table against kerf's flat layout: the kernel, and getting the rows to the GPU.
// bench/rows.sh builds it, and docs/host.md explains the method.

#include "flat.cu"
#include "flat.cuh"
namespace written {
#include "kernel.cu"
}

#include <chrono>
#include <cstdio>
#include <utility>

using namespace kerf::host;
using Times = std::vector<double>;
using HostRows = std::vector<std::vector<float>>;

constexpr unsigned rowCount = 65536, width = 1024, block = 256;
constexpr int kernelRuns = 101, uploadRuns = 7;

static double median(Times times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

template <typename Action> static double wallMilliseconds(Action action) {
  auto start = std::chrono::steady_clock::now();
  action();
  check(cudaDeviceSynchronize(), "waiting");
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

template <typename Action> static double gpuMicroseconds(Action action) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start), "timing");
  check(cudaEventCreate(&end), "timing");
  // The first launch keeps the GPU busy while the host queues the one that is timed.
  action();
  cudaEventRecord(start);
  action();
  cudaEventRecord(end);
  check(cudaEventSynchronize(end), "running");
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  cudaEventDestroy(start);
  cudaEventDestroy(end);
  return milliseconds * 1000;
}

/// A buffer for each row, and a table of them.
struct PointerTable {
  std::vector<float *> rows;
  float **table = nullptr;

  explicit PointerTable(const HostRows &source) : rows(source.size()) {
    for (size_t y = 0; y < rows.size(); ++y) {
      check(cudaMalloc(&rows[y], width * sizeof(float)), "allocating");
      check(cudaMemcpy(rows[y], source[y].data(), width * sizeof(float), cudaMemcpyDefault),
            "copying");
    }
    check(cudaMalloc(&table, rows.size() * sizeof(float *)), "allocating");
    check(cudaMemcpy(table, rows.data(), rows.size() * sizeof(float *), cudaMemcpyDefault),
          "copying");
  }
  PointerTable(const PointerTable &) = delete;
  ~PointerTable() {
    for (float *row : rows)
      cudaFree(row);
    cudaFree(table);
  }
};

static bool compareKernels(const HostRows &source) {
  PointerTable pointers(source);
  auto flat = Jagged<float>::from(source);
  Times before, after;
  for (int run = 0; run < kernelRuns; ++run) {
    before.push_back(
        gpuMicroseconds([&] { written::increment<<<rowCount, block>>>(pointers.table, width); }));
    after.push_back(
        gpuMicroseconds([&] { kerf::launch::increment({rowCount, block}, flat, width); }));
  }
  std::vector<float> row(width);
  for (unsigned y = 0; y < rowCount; ++y) {
    check(cudaMemcpy(row.data(), pointers.rows[y], width * sizeof(float), cudaMemcpyDefault),
          "copying");
    for (unsigned x = 0; x < width; ++x)
      if (row[x] != source[y][x] + 2 * kernelRuns || row[x] != std::as_const(flat)[y][x])
        throw Error("the kernels gave wrong results");
  }
  double ratio = median(after) / median(before);
  printf("kernel, float**                 %8.1f us\n", median(before));
  printf("kernel, flattened               %8.1f us  %.3f times (at most 1.02)\n", median(after),
         ratio);
  return ratio <= 1.02;
}

/// Filling the rows on the host is left out on both sides. All else is timed.
static bool compareUploads(const HostRows &source) {
  Times separate, first[2], again[2], converted;
  for (int run = 0; run < uploadRuns; ++run) {
    std::optional<PointerTable> pointers;
    separate.push_back(wallMilliseconds([&] { pointers.emplace(source); }));
    pointers.reset();
    std::optional<Jagged<float>> rows;
    for (int pinned : {0, 1}) {
      double making = wallMilliseconds([&] {
        rows.emplace(Lengths(rowCount, width),
                     JaggedOptions{1, pinned ? HostMemory::Pinned : HostMemory::Pageable});
      });
      for (Times *times : {&first[pinned], &again[pinned]}) {
        for (unsigned y = 0; y < rowCount; ++y)
          std::copy(source[y].begin(), source[y].end(), (*rows)[y].begin());
        times->push_back(std::exchange(making, 0) + wallMilliseconds([&] { rows->device(); }));
      }
      rows.reset();
    }
    converted.push_back(
        wallMilliseconds([&] { rows.emplace(Jagged<float>::from(source)).device(); }));
  }
  auto report = [&](const char *what, const Times &times) {
    printf("%-31s %8.1f ms  %.1f times faster\n", what, median(times),
           median(separate) / median(times));
  };
  printf("a buffer for each row           %8.1f ms\n", median(separate));
  report("Jagged (at least 10)", first[0]);
  report("  sent again", again[0]);
  report("Jagged, pinned", first[1]);
  report("  sent again", again[1]);
  report("Jagged::from nested vectors", converted);
  return median(separate) >= 10 * median(first[0]);
}

int main() try {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0), "finding a GPU");
  check(cudaFree(nullptr), "starting CUDA");
  puts(device.name);
  HostRows source(rowCount, std::vector<float>(width));
  for (unsigned y = 0; y < rowCount; ++y)
    for (unsigned x = 0; x < width; ++x)
      source[y][x] = (y * 31 + x) % 1000;
  bool met = compareKernels(source);
  met &= compareUploads(source);
  puts(met ? "both targets are met" : "a target is missed");
  return met ? 0 : 1;
} catch (const Error &error) {
  fprintf(stderr, "%s\n", error.what());
  return 2;
}
