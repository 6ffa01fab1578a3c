// Runs what kerf made of kernels.cu and kernels.metal, beside CUB. Each result is checked against
// the CPU's. bench/speed.py builds this, and reads the JSON lines that it prints.
//
//   harness          times each form at 2^26 and 2^10 elements
//   harness shapes   only checks, at odd sizes and block shapes

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cub/cub.cuh>
#include <cuda_fp16.h>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <thrust/iterator/counting_iterator.h>
#include <vector>

// This comes first, so that the helpers, which the files share, are defined at file scope.
#include "MSL.cu"
namespace o0 {
#include "O0.cu"
}
// A second copy shows how much the same code differs with its place in memory.
namespace again {
using namespace o0;
#include "O0.cu"
}
namespace o1 {
#include "O1.cu"
}
namespace o2 {
#include "O2.cu"
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "harness: %s\n", cudaGetErrorString(status));
    std::exit(2);
  }
}

/// An array on the host and its copy on the device, of exactly its size.
template <typename T> struct Array {
  template <typename Fill> Array(size_t size, Fill fill) : host(size) {
    for (size_t i = 0; i < size; ++i)
      host[i] = fill(i);
    check(cudaMalloc(&device, size * sizeof(T)));
    check(cudaMemcpy(device, host.data(), size * sizeof(T), cudaMemcpyHostToDevice));
  }
  explicit Array(size_t size) : Array(size, [](size_t) { return T(); }) {}
  Array(const Array &) = delete;
  ~Array() { cudaFree(device); }

  void clear() { check(cudaMemsetAsync(device, 0, host.size() * sizeof(T))); }
  std::vector<T> download() const {
    std::vector<T> got(host.size());
    check(cudaMemcpy(got.data(), device, got.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return got;
  }
  /// For an output, `host` is what is expected.
  bool isRight() const { return download() == host; }

  std::vector<T> host;
  T *device = nullptr;
};

struct Form {
  const char *name;
  std::function<void()> launch;
};

/// Keeps the device busy while the host queues the next launch, so that only device time is
/// measured.
__global__ void occupy() {
  for (long long start = clock64(); clock64() - start < 60000;) {
  }
}

/// The mean of the middle half. Events tick too coarsely for a median of short launches to mean much.
double middleMean(std::vector<float> times) {
  std::sort(times.begin(), times.end());
  size_t outer = times.size() / 4;
  return std::accumulate(times.begin() + outer, times.end() - outer, 0.0) /
         (times.size() - 2 * outer);
}

struct Problem {
  int n, width;
  dim3 block, tile;
  /// With none, each form runs once and is not timed.
  int rounds;
  bool failed = false;

  /// The forms take turns, so that a drift in the clocks touches them alike.
  void run(const char *row, const std::vector<Form> &forms, std::function<void()> clear,
           std::function<bool()> isRight) {
    static cudaEvent_t start, stop;
    if (!start) {
      check(cudaEventCreate(&start));
      check(cudaEventCreate(&stop));
    }
    std::vector<std::vector<float>> times(forms.size());
    std::vector<bool> right;
    for (const Form &form : forms) {
      clear();
      form.launch();
      check(cudaGetLastError());
      right.push_back(isRight());
    }
    for (int round = 0; round < rounds; ++round) {
      for (size_t f = 0; f < forms.size(); ++f) {
        if (times[f].size() >= 5 && times[f][0] > 5000)
          continue;
        clear();
        occupy<<<1, 1>>>();
        check(cudaEventRecord(start));
        forms[f].launch();
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        float milliseconds;
        check(cudaEventElapsedTime(&milliseconds, start, stop));
        times[f].push_back(1000 * milliseconds);
      }
    }
    for (size_t f = 0; f < forms.size(); ++f) {
      failed |= !right[f];
      std::printf(R"({"row": "%s", "form": "%s", "n": %d, "block": %u, "right": %s, "us": %.2f})"
                  "\n",
                  row, forms[f].name, n, block.x, right[f] ? "true" : "false",
                  rounds ? middleMean(times[f]) : 0.0);
    }
  }
};

// A kernel's forms. The CUDA source takes `last` where the MSL takes its dispatch size.
#define FORMS_ON(grid, block, threads, last, kernel, ...)                                          \
  Form{"O0", [&] { o0::kernel<<<grid, block>>>(__VA_ARGS__, last); }},                             \
      Form{"again", [&] { again::kernel<<<grid, block>>>(__VA_ARGS__, last); }}, \
      Form{"O1", [&] { o1::kernel<<<grid, block>>>(__VA_ARGS__, last); }},                         \
      Form{"O2", [&] { o2::kernel##_launch(grid, block, 0, 0, __VA_ARGS__, last); }}, Form {       \
    "MSL", [&] { kernel##_msl_launch(grid, block, 0, 0, __VA_ARGS__, threads); }                   \
  }
#define FORMS(...)                                                                                 \
  FORMS_ON((p.n + p.block.x - 1) / p.block.x, p.block, make_uint3(p.n, 1, 1), p.n, __VA_ARGS__)
#define CUB(function, ...)                                                                         \
  Form {                                                                                           \
    "CUB", [&] { check(cub::function(scratch, scratchBytes, __VA_ARGS__)); }                       \
  }

static void *scratch;
static size_t scratchBytes = 1 << 26;
static std::mt19937 generator(1);

/// Small integers, so that sums are exact in any order.
static float smallValue(size_t) { return int(generator() % 5) - 2; }

struct Product {
  const float *x, *y;
  __device__ float operator()(int i) const { return x[i] * y[i]; }
};
struct IsPositive {
  __device__ int operator()(float v) const { return v > 0; }
};
struct Powers {
  __device__ float2 operator()(float v) const { return {v, v * v}; }
};
struct AddPairs {
  __device__ float2 operator()(float2 a, float2 b) const { return {a.x + b.x, a.y + b.y}; }
};

static void reductions(Problem &p, const Array<float> &x) {
  Array<float> y(p.n, smallValue), total(1), sums(2);
  Array<int> count(1);
  auto clear = [&] { total.clear(); };
  auto isRight = [&] { return total.isRight(); };
  double products = 0, squares = 0;
  for (int i = 0; i < p.n; ++i) {
    total.host[0] += x.host[i];
    count.host[0] += x.host[i] > 0;
    products += x.host[i] * y.host[i];
    squares += x.host[i] * x.host[i];
  }
  p.run("sum",
        {FORMS(sum, x.device, total.device), CUB(DeviceReduce::Sum, x.device, total.device, p.n)},
        clear, isRight);

  std::vector<Form> forms{FORMS(moments, x.device, sums.device),
                          CUB(DeviceReduce::TransformReduce, x.device, (float2 *)sums.device, p.n,
                              AddPairs(), Powers(), float2{})};
  // Adding small squares one by one to a float stalls at 2^26, so that -O0 has no right answer.
  if (squares > 1 << 24)
    forms.erase(forms.begin(), forms.begin() + 2);
  p.run(
      "moments", forms, [&] { sums.clear(); },
      [&] {
        std::vector<float> got = sums.download();
        return got[0] == total.host[0] && std::abs(got[1] - squares) <= 1e-3 * squares;
      });

  total.host[0] = products;
  p.run("dot",
        {FORMS(dot, x.device, y.device, total.device),
         CUB(DeviceReduce::TransformReduce, thrust::counting_iterator<int>(0), total.device, p.n,
             cuda::std::plus<>(), Product{x.device, y.device}, 0.0f)},
        clear, isRight);

  p.run(
      "count_if",
      {FORMS(count_if, x.device, count.device),
       CUB(DeviceReduce::TransformReduce, x.device, count.device, p.n, cuda::std::plus<>(),
           IsPositive(), 0)},
      [&] { count.clear(); }, [&] { return count.isRight(); });

  Array<float> spread(p.n, [](size_t) { return std::normal_distribution<float>()(generator); });
  total.host[0] = *std::max_element(spread.host.begin(), spread.host.end());
  p.run("maximum",
        {FORMS(maximum, spread.device, total.device),
         CUB(DeviceReduce::Max, spread.device, total.device, p.n)},
        clear, isRight);
}

static void histograms(Problem &p) {
  Array<int> bins(256), rounds(1);
  auto clear = [&] { bins.clear(), rounds.clear(); };
  auto isRight = [&] { return bins.isRight() && rounds.isRight(); };
  auto expect = [&](const auto &keys) {
    std::fill(bins.host.begin(), bins.host.end(), 0);
    for (int key : keys)
      ++bins.host[key];
  };
  for (bool skewed : {false, true}) {
    Array<int> key(p.n, [&](size_t) { return skewed && generator() % 10 ? 7 : generator() % 256; });
    expect(key.host);
    p.run(skewed ? "skewed_histogram" : "histogram",
          {FORMS(histogram, key.device, bins.device),
           CUB(DeviceHistogram::HistogramEven, key.device, bins.device, 257, 0, 256, p.n)},
          clear, isRight);
  }

  Array<unsigned char> bytes(p.n, [](size_t) { return generator(); });
  expect(bytes.host);
  p.run("byte_histogram",
        {FORMS(byte_histogram, bytes.device, bins.device),
         CUB(DeviceHistogram::HistogramEven, bytes.device, bins.device, 257, 0, 256, p.n)},
        clear, isRight);
  int height = p.n / p.width;
  dim3 grid((p.width + p.tile.x - 1) / p.tile.x, (height + p.tile.y - 1) / p.tile.y);
  p.run("image_histogram",
        {FORMS_ON(grid, p.tile, make_uint3(p.width, height, 1), height, image_histogram,
                  bytes.device, bins.device, p.width),
         CUB(DeviceHistogram::HistogramEven, bytes.device, bins.device, 257, 0, 256, p.width,
             height, size_t(p.width))},
        clear, isRight);
  if (p.rounds)
    return;

  Array<int> key(p.n, [](size_t) { return generator() % 256; });
  expect(key.host);
  for (int start : key.host) {
    int rest = start;
    for (; rest % 7 != 0; rest /= 3)
      ++rounds.host[0];
    bins.host[start] -= rest != 0;
  }
  p.run("divergent", {FORMS(divergent, key.device, bins.device, rounds.device)}, clear, isRight);
}

static void appends(Problem &p) {
  // Two in five are kept. The values differ, so that a slot given out twice would show.
  Array<float> x(p.n, [](size_t i) { return smallValue(i) > 0 ? 1.0f + i % 1000003 : -1.0f; });
  Array<int> count(1);
  std::vector<int> wanted(1000004);
  for (float v : x.host)
    if (v > 0)
      ++count.host[0], ++wanted[int(v)];
  Array<float> out(count.host[0]);
  p.run(
      "append",
      {FORMS(append, x.device, out.device, count.device),
       CUB(DeviceSelect::If, x.device, out.device, count.device, p.n, IsPositive())},
      [&] { count.clear(); },
      [&] {
        std::vector<int> got(wanted.size());
        for (float v : out.download())
          ++got[int(v)];
        out.clear();
        return count.isRight() && got == wanted;
      });
}

static void scatters(Problem &p, const Array<float> &x) {
  for (bool sorted : {true, false}) {
    Array<float> out(1 << 20);
    Array<int> key(p.n, [&](size_t i) { return sorted ? i / 100 : generator() % out.host.size(); });
    for (int i = 0; i < p.n; ++i)
      out.host[key.host[i]] += x.host[i];
    p.run(
        sorted ? "sorted_scatter" : "random_scatter",
        {FORMS(scatter, key.device, x.device, out.device)}, [&] { out.clear(); },
        [&] { return out.isRight(); });
  }

  constexpr int clusters = 16, dims = 2;
  Array<int> label(p.n, [](size_t) { return generator() % clusters; }), members(clusters);
  Array<float> points(size_t(p.n) * dims, smallValue), sums(clusters * dims);
  for (int i = 0; i < p.n; ++i) {
    ++members.host[label.host[i]];
    for (int d = 0; d < dims; ++d)
      sums.host[label.host[i] * dims + d] += points.host[i * dims + d];
  }
  p.run(
      "kmeans", {FORMS(kmeans, label.device, points.device, sums.device, members.device, dims)},
      [&] { sums.clear(), members.clear(); }, [&] { return sums.isRight() && members.isRight(); });
}

int main(int argc, char **argv) {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  check(cudaMalloc(&scratch, scratchBytes));
  std::printf(R"({"device": "%s", "cub": %d})"
              "\n",
              device.name, CUB_VERSION);

  std::vector<Problem> problems{{1 << 26, 1 << 13, 256, {16, 16}, 31},
                                {1 << 10, 1 << 5, 256, {16, 16}, 501}};
  if (argc > 1 && argv[1] == std::string("shapes"))
    // Each has more blocks than a device holds at once, so that the twins run.
    problems = {{101 * 53, 101, 1, {1, 1}, 0},
                {1009 * 149, 1009, 33, {11, 3}, 0},
                {1009 * 293, 1009, 96, {16, 16}, 0},
                {1009 * 307, 1009, 1024, {32, 32}, 0},
                {37 * 3, 37, 33, {3, 11}, 0}};
  bool failed = false;
  for (Problem &p : problems) {
    Array<float> x(p.n, smallValue);
    reductions(p, x);
    histograms(p);
    appends(p);
    scatters(p, x);
    failed |= p.failed;
  }
  return failed;
}
