// Runs three naively written kernels after kerf, and checks their answers.

#include "statistics.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

// kernels/jagged.metal, as kerf flattens it: one buffer of rows, and where each starts.
__global__ void twice(float* rows_data, const unsigned* rows_offsets, const unsigned* lengths,
                      uint3 threads);

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(2);
    }
}

template <typename T> static T* onGPU(const std::vector<T>& values) {
    T* memory = nullptr;
    check(cudaMallocManaged(&memory, values.size() * sizeof(T)));
    std::copy(values.begin(), values.end(), memory);
    return memory;
}

template <typename T> static bool report(const char* name, T* result, std::vector<T> expected) {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    bool right = std::equal(expected.begin(), expected.end(), result);
    std::printf("%s: %s\n", name, right ? "right" : "WRONG");
    return right;
}

__global__ void iota(int* keys, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        keys[i] = i;
}

int main() {
    const int n = BINS * 62500;

    float* total = onGPU<float>({0});
    launchSum(onGPU(std::vector<float>(n, 1)), total, n);
    bool right = report<float>("sum", total, {n});

    int* keys = onGPU(std::vector<int>(n));
    unsigned* counts = onGPU(std::vector<unsigned>(BINS));
    iota<<<(n + 255) / 256, 256>>>(keys, n);
    launchHistogram(keys, counts, n);
    right &= report("histogram", counts, std::vector<unsigned>(BINS, n / BINS));

    float* rows = onGPU<float>({1, 2, 3, 4, 5, 6});
    twice<<<1, dim3(4, 4)>>>(rows, onGPU<unsigned>({0, 3, 4}), onGPU<unsigned>({3, 1, 2}),
                             make_uint3(3, 3, 1));
    right &= report<float>("jagged", rows, {2, 4, 6, 8, 10, 12});
    return right ? 0 : 1;
}
